#include <fmt/format.h>

#include "base/paths.hpp"
#include "base/progress.hpp"
#include "compile/backend_call.hpp"
#include "compile/core_build.hpp"
#include "compile/own_build.hpp"
#include "compile/remedies.hpp"
#include "formats/elf/layout.hpp"
#include "packaging/wheel_draft.hpp"
#include "toolchain/builder.hpp"

namespace relctl {
namespace {

Json config_settings_for(const BackendSettings& method, const Sandbox& sandbox, const Pyproject& project) {
    Json settings = method.config_settings;
    if (project.backend != "mesonpy") return settings;
    // A folder with a random name would get into the binaries.
    if (!settings.contains("builddir")) settings.emplace("build-dir", sandbox.scratch_in_job() + "/cmake");
    if (sandbox.image().variables.contains("CC_FOR_BUILD")) {
        Strings arguments{fmt::format("--cross-file={}/cross.ini", builder_prefix)};
        if (settings.contains("setup-args")) arguments.push_back(settings["setup-args"]);
        settings["setup-args"] = arguments;
    }
    return settings;
}

class BackendRun : public OwnBuildRun {
public:
    BackendRun(const BackendSettings& method, Sandbox& sandbox, const ProjectSources& sources,
               const BuildOptions& options)
        : OwnBuildRun("its backend", method, sandbox, sources, options),
          call_{.project = sources.project,
                .scratch = scratch_,
                .config_settings = config_settings_for(method, sandbox, sources.project),
                .is_from_sdist = method.is_from_sdist} {}

    void ask_for_requirements(Pool& pool) override {
        call_.only_asks = true;
        run_for_effect(pool);
    }

    std::optional<ProjectMetadata> ask_for_metadata(Pool& pool) override {
        const CacheEntry cached(Section::probes, digest_of({"metadata", cache_key(), snapshot_.facts}));
        Json answer = sandbox_.uses_cache() ? load_checked(cached.path()) : Json();
        if (answer.is_null()) {
            say("asking the backend for the project's name, version and requirements");
            call_.only_asks = call_.wants_metadata = true;
            is_quiet_ = true;
            if (!run_in_new_copy(pool).first.ok()) return std::nullopt;
            const Strings files = expand_glob(scratch_, "metadata/*.dist-info/METADATA");
            answer =
                files.empty() ? Json::object() : Json(ProjectMetadata::parse(read_text(scratch_ / files[0])));
            if (!sandbox_.secrets().find_in(to_text(answer))) save_checked(cached.claim(), answer);
        }
        return answer.empty() ? std::nullopt : std::optional(answer.get<ProjectMetadata>());
    }

protected:
    void set_up(const fs::path& /*copy*/, Job& job) override {
        call_.prepare(sandbox_.python_requirements());
        job.environment.emplace("SKBUILD_BUILD_DIR", sandbox_.scratch_in_job() + "/cmake");
        // Otherwise a README in UTF-8 cannot be read, as the locale is C.
        job.environment.emplace("PYTHONUTF8", "1");
    }

    Outcome make_attempts(const std::function<Outcome()>& attempt) override {
        return call_.run([&](const Strings& more) {
            if (!more.empty()) sandbox_.add_python_requirements(more);
            return attempt();
        });
    }

    std::optional<Problem> collect(const fs::path& copy, BuildResult& result) override {
        const std::vector<fs::path> wheels = call_.made("wheel");
        if (wheels.size() != 1) {
            return Problem{
                .message = fmt::format("{}: its backend left {}", core_.id, counted(wheels.size(), "wheel")),
                .hint = "see that `python -m build --wheel` works in the checkout"};
        }
        keep(wheels[0], "outputs/" + wheels[0].filename().string(), result);
        for (const fs::path& sdist : call_.made("sdist"))
            keep(sdist, "source/" + sdist.filename().string(), result);
        Strings binaries;
        try {
            const WheelDraft wheel(wheels[0]);
            for (const std::string& member : wheel.member_names()) {
                if (has_elf_magic(wheel.content(member))) binaries.push_back(base_name(member));
            }
        } catch (const Malformed&) {
            return std::nullopt;  // write_core_folder() reports an unsound wheel.
        }
        if (binaries.empty()) return no_native_code(copy);
        for (const fs::path& tree : {copy, scratch_ / "sdist", scratch_ / "cmake"}) {
            if (fs::is_directory(tree)) keep_libraries_to_vendor(tree, binaries, result);
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] Problem no_native_code(const fs::path& copy) const {
        const Strings left = expand_glob(copy, "**/*.so");
        const std::string switches = left.empty() ? switch_remedy(core_, sources_) : "";
        return {
            .message = core_.id + ": its backend made a wheel with no native code",
            .hint = !switches.empty() ? switches
                    : left.empty()
                        ? "read the log: some builds ignore a compiler that failed, and some compile only if "
                          "a variable is set in `env`"
                        : "it did not pack " + join_some(left) +
                              "; if that is built after the files are listed, build it first, in `setup`"};
    }

    BackendCall call_;
};

}  // namespace

std::unique_ptr<CoreBuild> build_by(const BackendSettings& method, Sandbox& sandbox,
                                    const ProjectSources& sources, const BuildOptions& options) {
    return std::make_unique<BackendRun>(method, sandbox, sources, options);
}

}  // namespace relctl
