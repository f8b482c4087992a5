#include "base/host.hpp"

#include "engine/engines.hpp"

namespace relctl {
namespace {

class Host : public Engine {
public:
    [[nodiscard]] std::string name() const override { return "host"; }
    [[nodiscard]] bool is_isolated() const override { return false; }
    // NVIDIA's images and PyPA's set these, and builds in them rely on it.
    [[nodiscard]] Environment image_variables() const override {
        Environment variables;
        for (const std::string& name : split(
                 "PATH LD_LIBRARY_PATH LIBRARY_PATH CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH PKG_CONFIG_PATH "
                 "CMAKE_PREFIX_PATH CUDA_HOME CUDA_PATH CC CXX SSL_CERT_FILE SSL_CERT_DIR AUDITWHEEL_ARCH "
                 "AUDITWHEEL_PLAT AUDITWHEEL_POLICY TMPDIR PYENV_ROOT PYENV_VERSION")) {
            if (const std::optional<std::string> value = environment_variable(name)) variables[name] = *value;
        }
        return variables;
    }

    Image named_image(const std::string& /*name*/, const Lock* /*lock*/) override {
        return {.title = "this machine"};
    }

    [[nodiscard]] std::string command_line(const Job& job) const override {
        return "cd " + shell_quote(job.folder) + " && " +
               shell_with_environment(with_tool_variables(job), job.arguments);
    }

protected:
    Outcome launch(const Job& job) override {
        return relctl::run({.arguments = job.arguments,
                            .folder = job.folder,
                            .environment = environment_with_passed(with_tool_variables(job)),
                            .inherit_environment = false,
                            .timeout_seconds = job.timeout_seconds,
                            .on_line = job.on_line});
    }

private:
    [[nodiscard]] Job with_tool_variables(Job job) const {
        job.environment.merge(image_variables());
        return job;
    }
};

}  // namespace

std::unique_ptr<Engine> open_host() { return std::make_unique<Host>(); }

}  // namespace relctl
