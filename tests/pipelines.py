"""Runs the pipelines that `init` writes, as their services would: each job in a clone of its own.

Only the steps that install, and the services' own actions, are left out or stood in for.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import yaml
from many_machines import TOOLS
from support import CACHE, RELCTL, environment, need_program, run, script

from bench.servers import empty_cache, installed

PACKAGE = "relctl @ https://example.org/relctl-{machine}.whl"


def copy(source, target):
    """Like an artifact store, it keeps no modes or times."""
    if source.is_file():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    elif source.exists():
        shutil.copytree(source, target, copy_function=shutil.copyfile, dirs_exist_ok=True)


class Service:
    def __init__(self, project, folder):
        need_program("jq")
        self.project, self.folder, self.count = project, folder, 0
        self.log = folder / "uploads"
        self.log.touch()
        self.printed = {}
        self.tool("relctl", f'exec {RELCTL} "$@"')
        for name in ("pipx", "pip", "sudo"):
            self.tool(name, f'echo "$*" >>{folder}/{name}.log')

    @property
    def last_words(self):
        return "\n".join(f"{name}: {text[-1500:]}" for name, text in list(self.printed.items())[-2:])

    def tool(self, name, text):
        script(self.folder / "tools" / name, text)

    def machine(self):
        self.count += 1
        machine = self.folder / f"machine-{self.count}"
        run("git", "clone", "-q", self.project.root, machine / "work")
        empty_cache(machine / ".cache/relctl", CACHE)
        return machine

    def shell(self, name, text, machine, variables):
        variables = environment(
            **variables,
            PATH=f"{self.folder}/tools:{os.environ['PATH']}",
            RELCTL_CACHE_DIR=machine / ".cache/relctl",
            NO_PROXY="127.0.0.1",
        )
        # Every service gives each job the same path.
        work = (machine / "work").rename(self.folder / "work")
        command = ["bash", "-eo", "pipefail", "-c", text]
        done = subprocess.run(command, cwd=work, env=variables, capture_output=True, text=True, check=False)
        work.rename(machine / "work")
        self.printed[name] = self.printed.get(name, "") + done.stdout + done.stderr
        return done.returncode == 0


class Context(dict):
    def __getattr__(self, name):
        value = self.get(name, "")
        return Context(value) if isinstance(value, dict) else value


class GitHub(Service):
    def __init__(self, project, folder, *flags):
        super().__init__(project, folder)
        project.relctl("init", "--ci", "github", "--force", "--package", PACKAGE, *flags)
        run("actionlint", cwd=project.root)
        self.workflow = yaml.safe_load((project.root / ".github/workflows/release.yml").read_text())
        self.caches, self.runs = [], 0
        keep = f'mkdir -p {folder}/assets/$3 && cp "$RUNNER_TEMP"/dist/* {folder}/assets/$3'
        self.tool("gh", f'echo "gh $1 $2" >>{self.log}; [ "$2" != upload ] || {{ {keep}; }}')

    def evaluate(self, expression, names):
        parts = re.split(r"('[^']*')", expression)
        for old, new in (("&&", " and "), (r"\|\|", " or "), ("!(?!=)", " not ")):
            parts[::2] = [re.sub(old, new, part) for part in parts[::2]]
        functions = {
            "always": lambda: True,
            "cancelled": lambda: False,
            "contains": lambda items, item: item in items,
            "format": str.format,
            "fromJSON": json.loads,
            "join": lambda items, separator: separator.join(items),
            "startsWith": str.startswith,
            "toJSON": json.dumps,
        }
        return eval(
            "".join(parts).strip(), functions, {name: Context(value) for name, value in names.items()}
        )

    def fill(self, text, names):
        return re.sub(r"\$\{\{(.*?)\}\}(?!')", lambda found: str(self.evaluate(found[1], names)), str(text))

    def holds(self, part, names, is_sound):
        condition = part.get("if", "True").removeprefix("${{").removesuffix("}}")
        return (is_sound or re.search(r"always\(|cancelled\(", condition)) and self.evaluate(condition, names)

    def action(self, name, inputs, machine):
        paths = [
            machine / "work" / each.replace("~", str(machine)) for each in inputs.get("path", "").split()
        ]
        store = self.folder / f"artifacts-{self.runs}"
        if "upload-artifact" in name:
            assert inputs.get("overwrite") or not (store / inputs["name"]).exists()
            copy(paths[0], store / inputs["name"] / (paths[0].name if paths[0].is_file() else ""))
        elif "download-artifact" in name:
            start, _, choices = inputs.get("pattern", inputs.get("name")).rstrip("}").partition("{")
            found = [path for choice in choices.split(",") for path in store.glob(start + choice)]
            for path in found:
                is_flat = inputs.get("merge-multiple") or len(found) == 1
                copy(path, paths[0] / ("" if is_flat else path.name))
        elif "cache/save" in name:
            self.caches.append((inputs["key"], len(paths), paths))
        elif "cache/restore" in name:
            for prefix in inputs["restore-keys"].split():
                if found := [
                    each for each in self.caches if each[0].startswith(prefix) and each[1] == len(paths)
                ]:
                    for source, target in zip(found[-1][2], paths, strict=True):
                        copy(source, target)
                    break
        elif "pypi-publish" in name:
            copy(machine / "work/dist", self.folder / "pypi" / self.environment)
            self.log.write_text(self.log.read_text() + "pypi\n")

    def run_row(self, name, job, names):
        machine, is_sound = self.machine(), True
        names = {**names, "runner": {"temp": str(machine)}, "steps": {}}
        names["github"] = {**names["github"], "job": name}
        self.environment = self.fill(job.get("environment", ""), names)
        for step in job["steps"]:
            settings = {**self.workflow["env"], **job.get("env", {}), **step.get("env", {})}
            names["env"] = {key: self.fill(value, names) for key, value in settings.items()}
            if not self.holds(step, names, is_sound):
                continue
            if "uses" in step:
                self.action(
                    step["uses"],
                    {key: self.fill(value, names) for key, value in step.get("with", {}).items()},
                    machine,
                )
                continue
            (machine / "output").write_text("")
            variables = {
                **names["env"],
                **self.variables,
                "RUNNER_TEMP": machine,
                "GITHUB_JOB": name,
                "GITHUB_OUTPUT": machine / "output",
                "GITHUB_STEP_SUMMARY": self.folder / "summary",
            }
            is_sound &= self.shell(name, step["run"], machine, variables)
            outputs = dict(line.split("=", 1) for line in (machine / "output").read_text().splitlines())
            names["steps"][step.get("id")] = {"outputs": outputs}
        for each in re.findall(r"steps\.(\w+)", str(job.get("outputs"))):
            names["steps"].setdefault(each, {"outputs": {}})
        outputs = {key: self.fill(value, names) for key, value in job.get("outputs", {}).items()}
        return is_sound or self.fill(job.get("continue-on-error"), names) == "True", outputs

    def run(self, ref="heads/main", event="push", only="", **variables):
        """The result of each job that was not skipped."""
        self.runs += 1
        self.variables, self.printed = variables, {}
        kind, _, ref_name = ref.partition("/")
        github = {
            "event_name": event,
            "event": {"repository": {"default_branch": "main"}},
            "ref": f"refs/{ref}",
            "ref_name": ref_name,
            "ref_type": "tag" if kind == "tags" else "branch",
            "run_id": self.runs,
            "run_attempt": 1,
        }
        ended = {}
        for name, job in self.workflow["jobs"].items():
            needed = job.get("needs", [])
            needs = {each: ended[each] for each in ([needed] if isinstance(needed, str) else needed)}
            names = {"github": github, "inputs": {"only": only}, "vars": {}, "needs": needs}
            ended[name] = {"result": "skipped", "outputs": {}}
            if not self.holds(job, names, all(each["result"] == "success" for each in needs.values())):
                continue
            matrix = job.get("strategy", {}).get("matrix", "${{ {'include': [{}]} }}")
            rows = self.evaluate(matrix[3:-2], names)["include"]
            results = [self.run_row(name, job, {**names, "matrix": row}) for row in rows]
            ended[name] = {
                "result": "success" if all(each[0] for each in results) else "failure",
                "outputs": results[-1][1],
            }
        return {name: each["result"] for name, each in ended.items() if each["result"] != "skipped"}

    @property
    def dist(self):
        return sorted(self.folder.glob(f"artifacts-{self.runs}/dist/*"))


class GitLab(Service):
    def __init__(self, project, folder):
        super().__init__(project, folder)
        project.relctl("init", "--ci", "gitlab", "--force", "--package", PACKAGE)
        checker = installed("check-jsonschema", TOOLS)
        file = project.root / ".gitlab-ci.yml"
        run("python", "-m", "check_jsonschema", "--builtin-schema=vendor.gitlab-ci", file, cwd=checker)
        self.pipeline = yaml.safe_load(file.read_text())
        self.runs = 0
        self.tool("pypi-attestations", 'shift; for file; do touch "$file.publish.attestation"; done')
        place = f"{folder}/pypi/$CI_ENVIRONMENT_NAME"
        self.tool("twine", f'shift 3; mkdir -p {place} && cp "$@" {place} && rm {place}/*.attestation')

    def merged(self, name):
        job = self.pipeline[name]
        base = self.merged(job["extends"]) if "extends" in job else {}
        return base | {
            key: base.get(key, {}) | value if isinstance(value, dict) else value for key, value in job.items()
        }

    @staticmethod
    def holds(rule, variables):
        text = re.sub(r"(\$\w+) =~ /(.*?)/", r're.search("\2", \1)', rule["if"]).replace("&&", "and")
        return eval(re.sub(r"\$(\w+)", lambda found: repr(variables.get(found[1], "")), text), {"re": re})

    def run(self, **given):
        self.runs += 1
        self.printed = {}
        store, results = self.folder / f"artifacts-{self.runs}", {}
        stated = {
            key: "" if isinstance(value, dict) else value for key, value in self.pipeline["variables"].items()
        }
        common = {**stated, "CI_PIPELINE_SOURCE": "push", "CI_COMMIT_REF_PROTECTED": "true", **given}
        jobs = {
            name: self.merged(name)
            for name in self.pipeline
            if name not in ("workflow", "stages", "variables") and name[0] != "."
        }
        stages = [*self.pipeline["stages"], ".post"]
        for name, job in sorted(jobs.items(), key=lambda each: stages.index(each[1]["stage"])):
            if "rules" in job and not any(self.holds(rule, common) for rule in job["rules"]):
                continue
            for index in range(1, job.get("parallel", 1) + 1):
                machine = self.machine()
                for earlier in job.get("dependencies", []):
                    assert stages.index(jobs[earlier]["stage"]) < stages.index(job["stage"])
                    copy(store / earlier, machine / "work")
                variables = {
                    **common,
                    **job.get("variables", {}),
                    "CI_ENVIRONMENT_NAME": job.get("environment", ""),
                }
                if "parallel" in job:
                    variables |= {"CI_NODE_INDEX": index, "CI_NODE_TOTAL": job["parallel"]}
                lines = [*job.get("before_script", [])[1:], *job["script"]]  # The first installs jq.
                text = "\n".join(line if isinstance(line, str) else "\n".join(line) for line in lines)
                results[name] = self.shell(name, text, machine, variables)
                for path in job.get("artifacts", {}).get("paths", []):
                    copy(machine / "work" / path, store / name / path)
                if not results[name] and not job.get("allow_failure"):
                    return results
        return results

    @property
    def dist(self):
        return sorted(Path(self.folder, f"artifacts-{self.runs}").glob("gather/.relctl/ci/dist/*"))
