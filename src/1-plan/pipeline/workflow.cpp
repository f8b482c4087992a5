#include "pipeline/workflow.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/host.hpp"
#include "base/paths.hpp"
#include "pipeline/jobs.hpp"
#include "survey/project.hpp"

namespace relctl {
namespace {

using Values = std::map<std::string, std::string>;

// `values` has the start of each line whose rest is to be replaced. A line `#if NAME` starts a part that is
// kept if it is among `needs`, `#unless NAME` one that is kept if it is not, and `#end` ends it.
std::string fill_in(const std::string& file, const Values& values, const Strings& needs) {
    std::string text;
    std::vector<bool> is_needed{true};
    for (std::string& line : split_lines(embedded_files().at(file))) {
        for (const auto& [start, value] : values) {
            if (line.starts_with(start)) line = start + value;
        }
        if (const auto [word, name] = split_once(line, " "); word == "#if" || word == "#unless") {
            is_needed.push_back(is_needed.back() && std::ranges::contains(needs, name) == (word == "#if"));
        } else if (line == "#end") {
            is_needed.pop_back();
        } else if (is_needed.back()) {
            text += line + "\n";
        }
    }
    return text;
}

Strings needs_of(const Plan& plan) {
    Strings needs;
    for (const WheelSpec& wheel : plan.wheels)
        needs.emplace_back(wheel.index == Index::pypi ? "pypi" : "index");
    if (const auto& sdist = plan.recipe.wheel.sdist)
        needs.emplace_back(plan.recipe.home_of(sdist) == Index::pypi ? "pypi" : "index");
    for (const BuildSpec& core : plan.cores) {
        if (core.environment.torch || core.oldest_torch() || core.environment.image)
            needs.emplace_back("large");
    }
    return needs;
}

std::string github_text(const std::string& text) {
    if (text.contains("${{"))
        throw Error(Exit::usage, fmt::format("GitHub would read `{}` as an expression", text), "rename it");
    return yaml_text(text);
}

std::string gitlab_text(const std::string& text) { return yaml_text(replace_all(text, "$", "$$")); }

std::string github_workflow(const Plan& plan, const WorkflowRequest& request) {
    Values values{{"  RECIPE: ", github_text(request.recipe)},
                  {"  CROSS: ", request.cross_compiles() ? "--cross" : "\"\""}};
    if (request.package) values["  RELCTL_PACKAGE: "] = github_text(*request.package);
    return fill_in("recipes/github.yml", values, needs_of(plan));
}

// GitLab takes no matrix from a job, so the jobs are written out.
std::string gitlab_jobs(const Pipeline& pipeline) {
    const Runners& runners = pipeline.runners;
    std::string text;
    Strings makers{"plan"};
    for (const CoreJob& job : pipeline.jobs) {
        const BuildSpec& first = *job.cores.at(0);
        std::string earlier = "plan";
        for (const std::string step : {"shard", "core", "resume"}) {
            if (step == "shard" && job.shards == 0) continue;
            const std::string name = step + " " + job.id();
            text += fmt::format("\n{}:\n  extends: .{}\n  tags: [{}]\n  dependencies: {}\n", yaml_text(name),
                                step, gitlab_text(runners.label_for(first.machine())),
                                yaml_list(earlier == "plan" ? Strings{"plan"} : Strings{"plan", earlier}));
            text += fmt::format(
                "  variables: {}\n",
                yaml_mapping({{"JOB", job.id()},
                              {"CORES", join(map_each(job.cores, std::mem_fn(&BuildSpec::id)), " ")}}));
            if (step == "shard") text += fmt::format("  parallel: {}\n", job.shards);
            if (!first.required) text += "  allow_failure: true\n";
            if (step != "shard") makers.push_back(name);
            earlier = name;
        }
    }
    text += fmt::format("\nassemble:\n  extends: .assemble\n  dependencies: {}\n", yaml_list(makers));
    return text + (pipeline.parts.size() > 1 ? fmt::format("  parallel: {}\n", pipeline.parts.size()) : "");
}

// PyPI registers one new project for each environment.
std::string gitlab_uploads(const Plan& plan) {
    if (!std::ranges::contains(needs_of(plan), "pypi")) return {};
    Strings projects;
    for (const WheelSpec& wheel : plan.wheels) {
        if (wheel.index == Index::pypi) projects.push_back(wheel.name.project);
    }
    sort_unique(projects);
    // Where only the backend knows the name, one job uploads all.
    const bool is_one_job = projects.size() <= 1 || join(projects).contains('*');
    if (is_one_job) projects = {""};
    std::string text;
    for (const std::string& project : projects) {
        const std::string environment = is_one_job ? "pypi" : "pypi-" + replace_all(project, "_", "-");
        text += fmt::format("\nupload to {0}:\n  extends: .upload\n  environment: {0}\n  variables: {1}\n",
                            environment, yaml_mapping({{"PROJECT", project}}));
    }
    return text;
}

std::string gitlab_workflow(const Plan& plan, const WorkflowRequest& request) {
    const Pipeline pipeline =
        pipeline_of(plan, Runners::of("gitlab", plan.recipe.ci, request.cross_compiles()));
    const Runners& runners = pipeline.runners;
    const Values values{
        {"  RECIPE: ", gitlab_text(request.recipe)},
        {"  RELCTL_PACKAGE: ", gitlab_text(request.package.value_or(""))},
        {"  ALL_CORES: ", yaml_text(join(map_each(plan.cores, std::mem_fn(&BuildSpec::id)), " "))},
        {"  TIME_LIMIT: ", fmt::format("{}s", runners.seconds_for_build())},
        {"  timeout: ", fmt::format("{}m", runners.timeout_seconds / 60)}};
    return replace_all(fill_in("recipes/gitlab.yml", values, needs_of(plan)), "[saas-linux-small-amd64]",
                       "[" + gitlab_text(runners.label_for("x86_64")) + "]") +
           gitlab_jobs(pipeline) + gitlab_uploads(plan);
}

}  // namespace

std::optional<std::string> own_requirement() {
    const fs::path prefix = own_executable().parent_path().parent_path();
    const Strings records =
        expand_glob(prefix, "lib/python3*/*-packages/relctl-" RELCTL_VERSION ".dist-info");
    if (records.empty()) return std::nullopt;
    const fs::path file = prefix / records[0] / "direct_url.json";  // PEP 610.
    if (!fs::exists(file)) return std::nullopt;
    const Json origin = parse_json_object(read_text(file));
    std::string url = origin.value("url", "");
    if (!url.starts_with("http")) return std::nullopt;
    if (!origin.contains("vcs_info")) return url;
    return fmt::format("{}+{}@{}", origin["vcs_info"].value("vcs", "git"), url,
                       origin["vcs_info"].value("commit_id", "HEAD"));
}

bool WorkflowRequest::cross_compiles() const { return package && matches_glob("*_x86_64.whl*", *package); }

std::string workflow_text(const Plan& plan, const WorkflowRequest& request) {
    return request.service == "gitlab" ? gitlab_workflow(plan, request) : github_workflow(plan, request);
}

}  // namespace relctl
