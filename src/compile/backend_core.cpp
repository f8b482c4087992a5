#include "compile/backend_core.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/paths.hpp"
#include "formats/elf/layout.hpp"
#include "packaging/wheel_draft.hpp"
#include "toolchain/builder.hpp"

namespace relctl {
namespace {

// The sdist and the wheel may each ask for more, and one backend may hand over to another.
constexpr int most_attempts = 5;

class BackendRun : public OwnBuildRun {
public:
    BackendRun(const BuildSpec& core, const Pyproject& project, const ProjectSources& sources,
               const BuildOptions& options, Sandbox& sandbox)
        : OwnBuildRun(core, sources, options, sandbox), project_(project) {}

protected:
    void set_up(const fs::path& /*copy*/, Job& job) override {
        // A folder with a random name would get into the binaries.
        Json settings = settings_.config_settings;
        if (project_.backend == "mesonpy" && !settings.contains("builddir"))
            settings.emplace("build-dir", sandbox_.scratch_in_job() + "/cmake");
        if (project_.backend == "mesonpy" && sandbox_.image().variables.contains("CC_FOR_BUILD")) {
            Strings arguments{fmt::format("--cross-file={}/cross.ini", builder_prefix)};
            if (settings.contains("setup-args")) arguments.push_back(settings["setup-args"]);
            settings["setup-args"] = arguments;
        }
        job.environment.emplace("SKBUILD_BUILD_DIR", sandbox_.scratch_in_job() + "/cmake");
        write_backend_request(scratch_, project_,
                              {{"kind", "wheel"},
                               {"from_sdist", settings_.is_from_sdist},
                               {"config_settings", settings},
                               {"installed", sandbox_.python_requirements()}});
        // Otherwise a README in UTF-8 cannot be read, as the locale is C.
        job.environment.emplace("PYTHONUTF8", "1");
    }

    bool wants_another_attempt() override {
        const Strings more = backend_requirements(scratch_);
        if (more.empty() || ++attempts_ == most_attempts) return false;
        sandbox_.add_python_requirements(more);
        return true;
    }

    std::optional<Problem> collect(const fs::path& copy, const Outcome& /*outcome*/,
                                   BuildResult& result) override {
        const fs::path out = scratch_ / "out";
        const Strings wheels = expand_glob(out, "*.whl");
        if (wheels.size() != 1) {
            return Problem{
                .message = fmt::format("{}: its backend left {}", core_.id, counted(wheels.size(), "wheel")),
                .hint = "see that `python -m build --wheel` works in the checkout"};
        }
        keep(out / wheels[0], "outputs/" + wheels[0], result);
        for (const std::string& sdist : expand_glob(out, "*.tar.gz"))
            keep(out / sdist, "source/" + sdist, result);
        Strings binaries;
        try {
            const WheelDraft wheel(out / wheels[0]);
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
        return {
            .message = core_.id + ": its backend made a wheel with no native code",
            .hint = left.empty()
                        ? "a build may go on after its compiler has failed, or need a variable in `env` "
                          "to compile at all: read the log"
                        : "it did not pack " + join_some(left) +
                              "; if that is built after the files are listed, build it first, in `setup`"};
    }

    const Pyproject& project_;
    const BackendSettings& settings_ = *core_.backend();
    int attempts_ = 0;
};

}  // namespace

std::unique_ptr<OwnBuildRun> backend_run(const BuildSpec& core, const Pyproject& project,
                                         const ProjectSources& sources, const BuildOptions& options,
                                         Sandbox& sandbox) {
    return std::make_unique<BackendRun>(core, project, sources, options, sandbox);
}

void write_backend_request(const fs::path& scratch, const Pyproject& project, Json request) {
    request.update({{"backend", project.backend}, {"backend_path", project.backend_path}});
    write_file(scratch / "request.json", to_text(request));
    write_embedded("python/call_backend.py", scratch);
    fs::remove(scratch / "requires.json");
    fs::create_directories(scratch / "out");
}

Strings backend_requirements(const fs::path& scratch) {
    const fs::path file = scratch / "requires.json";
    return fs::exists(file) ? parse_json_object(read_text(file)).value("requires", Strings()) : Strings();
}

}  // namespace relctl
