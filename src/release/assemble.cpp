#include "release/assemble.hpp"

#include <deque>
#include <fmt/format.h>

#include "archive/tar.hpp"
#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "base/machine.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "check/check.hpp"
#include "policy/linkage.hpp"
#include "release/backend.hpp"
#include "release/load_test.hpp"
#include "release/loader.hpp"
#include "release/manifest.hpp"
#include "release/wheel_shape.hpp"

namespace relctl {
namespace {

[[noreturn]] void blame_backend(const fs::path& file, const Malformed& error) {
    throw Error(Exit::build,
                fmt::format("the backend made an unsound {}: {}", file.filename().string(), error.what()),
                "update the project's build backend");
}

class Assembler {
public:
    Assembler(const Plan& plan, const GatedCores& cores, const BuildOptions& options, Engines& engines)
        : plan_(plan), cores_(cores), options_(options), engines_(engines) {}

    std::vector<Verdict> run() {
        for (const WheelPlan& wheel : plan_.wheels) {
            const std::vector<const GatedCore*> cores = cores_.of(wheel);
            if (!cores.empty() || wheel.variant.empty()) make_wheel(wheel, cores);
        }
        if (plan_.recipe.wheel.sdist) make_sdist();
        return std::move(verdicts_);
    }

private:
    fs::path fresh_folder() { return work_.path() / std::to_string(++folders_); }

    // Wheels that differ only in their cores share one run of the backend.
    fs::path python_files(const WheelPlan& wheel, const std::vector<const GatedCore*>& cores) {
        for (const GatedCore* core : cores) {
            if (!core->record.wheel.empty()) return core->folder / core->record.wheel;
        }
        fs::path& made = backend_wheels_[wheel.python];
        if (made.empty() || plan_.recipe.wheel.cores_in) {
            made = run_backend(plan_, {.kind = "wheel", .python = wheel.python, .cores = cores}, options_,
                               engines_, fresh_folder());
        }
        return made;
    }

    void make_wheel(const WheelPlan& wheel, const std::vector<const GatedCore*>& cores) {
        const fs::path base = python_files(wheel, cores);
        fs::path file;
        try {
            WheelDraft draft(base);
            shape_wheel(draft, plan_, wheel, cores);
            if (!plan_.recipe.wheel.loader.path.empty()) add_loader(draft, plan_, cores);
            if (has(map_each(verdicts_, [](const Verdict& made) { return made.artifact->file_name; }),
                    draft.name().file_name())) {
                return;
            }
            const Stopwatch watch;
            file = draft.write(fresh_folder(), {.time = release_time(),
                                                .threads = options_.jobs,
                                                .cache = cache_root() / "deflated",
                                                .read_cache = options_.use_cache});
            say(fmt::format("packed {} in {:.2f} s", draft.name().file_name(), watch.seconds()));
            for (const GatedCore* core : cores) {
                if (has(draft.deflated(), join_path(core->plan->dest, core->record.library))) {
                    say(core->plan->id + ": deflated");
                }
            }
        } catch (const Malformed& error) {
            blame_backend(base, error);
        }
        const Expectations expected = expectations_of(plan_, cores);
        Verdict& verdict = verdicts_.emplace_back(check_file(file, expected));
        if (!verdict.ok() || cores.empty()) return;
        const std::vector<LoadResult> loads =
            load_libraries(verdict, libraries_of(cores), engines_.get(), options_.use_cache);
        for (const LoadResult& load : loads) {
            if (!load.skipped.empty()) {
                verdict.notes.push_back(
                    fmt::format("{} was not test-loaded: {}", load.library, load.skipped));
            }
        }
        report_loads(loads, verdict.findings);
        apply_waivers(verdict.findings, expected.waivers);
    }

    static Strings libraries_of(const std::vector<const GatedCore*>& cores) {
        Strings libraries;
        for (const GatedCore* core : cores) {
            for (const MemberFacts& member : core->members) {
                if (member.elf && member.elf->kind == ElfFacts::Kind::library && !is_vendored(member.name)) {
                    libraries.push_back(member.name);
                }
            }
        }
        return libraries;
    }

    // Backends stamp an sdist with the time and the user, so it is packed again.
    void make_sdist() {
        const fs::path made = run_backend(plan_, {.kind = "sdist"}, options_, engines_, fresh_folder());
        const fs::path tree = fresh_folder();
        const fs::path file = made.parent_path() / "repacked" / made.filename();
        try {
            extract_tar(made, tree);
        } catch (const Malformed& error) {
            blame_backend(made, error);
        }
        fs::create_directories(file.parent_path());
        write_tar(file, {{.folder = tree, .name = made.filename().stem().stem().string()}}, release_time());
        verdicts_.push_back(
            check_file(file, expectations_of(plan_, map_each(plan_.cores, std::mem_fn(&CorePlan::id)))));
    }

    const Plan& plan_;
    const GatedCores& cores_;
    const BuildOptions& options_;
    Engines& engines_;
    WorkFolder work_{"assemble"};
    int folders_ = 0;
    std::map<std::string, fs::path> backend_wheels_;
    std::vector<Verdict> verdicts_;
};

}  // namespace

void require_project(const Plan& plan) {
    if (plan.project.exists) return;
    throw Error(Exit::usage,
                fmt::format("{} holds no pyproject.toml or setup.py",
                            (plan.recipe.source / plan.recipe.wheel.project).string()),
                "set `source`, or `wheel.project`, to the folder of the Python project");
}

void assemble(const Plan& plan, const GatedCores& cores, const BuildOptions& options, Engines& engines,
              Release& release) {
    Assembler assembler(plan, cores, options, engines);
    release.verdicts = assembler.run();
    const std::string manifest = to_text(make_manifest(plan, cores, release.verdicts));
    publish_if_sound(release, options.out);
    if (release.exit != Exit::ok) return;
    try {
        const fs::path path = options.cores / "manifest.json";
        if (fs::exists(path) && !contains(read_text(path), R"("relctl":)")) {
            throw Error(Exit::usage, path.string() + " is another program's");
        }
        write_file(path, manifest);
        release.manifest = path;
    } catch (const Error& error) {
        say(std::string("warning: the manifest was not written: ") + error.what());
    }
}

void publish_if_sound(Release& release, const fs::path& folder) {
    const bool is_sound = std::ranges::all_of(release.verdicts, &Verdict::ok);
    if (!is_sound) release.exit = Exit::rule;
    std::deque<AtomicFile> copies;
    for (Verdict& verdict : release.verdicts) {
        const fs::path path = (is_sound ? folder : fs::path()) / verdict.artifact->file_name;
        if (is_sound) {
            if (fs::is_directory(path)) fail_on_file("write", path, EISDIR);
            copies.emplace_back(path).write(MappedFile(verdict.artifact->path).bytes());
            release.files.push_back(path);
        }
        verdict.relocate(path);
    }
    throw_if_interrupted();
    for (AtomicFile& copy : copies) copy.commit();
}

}  // namespace relctl
