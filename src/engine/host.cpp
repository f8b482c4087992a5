#include "base/machine.hpp"
#include "engine/engine.hpp"

namespace relctl {
namespace {

// For a job that already runs in a manylinux image. Nothing is isolated but the environment.
class Host : public Engine {
public:
    [[nodiscard]] std::string name() const override { return "host"; }
    [[nodiscard]] bool is_isolated() const override { return false; }
    Image builtin_image(const BuilderRequest& /*request*/) override { return {.title = "this machine"}; }
    Image named_image(const std::string& /*name*/) override { return {.title = "this machine"}; }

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
    // What an image's own ENV would have said.
    static Job with_tool_variables(Job job) {
        for (const char* name :
             {"PATH", "LD_LIBRARY_PATH", "CUDA_HOME", "CC", "CXX", "TMPDIR", "PYENV_ROOT", "PYENV_VERSION"}) {
            if (const std::optional<std::string> value = environment_variable(name)) {
                job.environment.emplace(name, *value);
            }
        }
        return job;
    }
};

}  // namespace

std::unique_ptr<Engine> open_host() { return std::make_unique<Host>(); }

}  // namespace relctl
