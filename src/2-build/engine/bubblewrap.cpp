#include <fstream>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "engine/engines.hpp"
#include "helpers/programs.hpp"

namespace relctl {
namespace {

Strings sandbox_flags(const fs::path& program) {
    return {program.string(), "--unshare-all", "--die-with-parent", "--new-session",
            "--cap-drop",     "ALL",           "--hostname",        "relctl"};
}

// As Ubuntu does from 23.10 on.
bool apparmor_restricts_namespaces() {
    return std::ifstream("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").get() == '1';
}

class Bubblewrap : public Engine {
public:
    explicit Bubblewrap(fs::path program) : program_(std::move(program)) {}

    [[nodiscard]] std::string name() const override { return "bwrap"; }

    Image named_image(const std::string& name, const Lock* /*lock*/) override {
        throw Error(Exit::host, "bubblewrap cannot run the image " + name, "use --engine docker or podman");
    }

    [[nodiscard]] std::string command_line(const Job& job) const override {
        return shell_with_environment(job, arguments_of(job));
    }

protected:
    Outcome launch(const Job& job) override {
        return relctl::run({.arguments = arguments_of(job),
                            .environment = environment_with_passed(job),
                            .inherit_environment = false,
                            .timeout_seconds = job.timeout_seconds,
                            .on_line = job.on_line});
    }

private:
    // The root is a fresh tmpfs, so mount points can be made without touching the cached builder.
    [[nodiscard]] Strings arguments_of(const Job& job) const {
        Strings arguments = sandbox_flags(program_);
        if (job.is_interactive) std::erase(arguments, "--new-session");
        for (const std::string& name : names_in(job.image.root)) {
            const fs::path path = job.image.root / name;
            if (fs::is_symlink(path)) {
                append(arguments, Strings{"--symlink", fs::read_symlink(path).string(), "/" + name});
            } else if (!fs::is_empty(path)) {
                append(arguments, Strings{"--ro-bind", path.string(), "/" + name});
            }
        }
        append(arguments, Strings{"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"});
        if (job.network) {
            arguments.emplace_back("--share-net");
            for (const char* file : {"/etc/resolv.conf", "/etc/hosts", "/etc/ssl", "/etc/pki"}) {
                append(arguments, Strings{"--ro-bind-try", file, file});
            }
        }
        for (const Mount& mount : job.mounts) {
            append(arguments,
                   Strings{mount.writable ? "--bind" : "--ro-bind", mount.host.string(), mount.guest});
        }
        append(arguments, Strings{"--chdir", job.folder, "--"});
        append(arguments, job.arguments);
        return arguments;
    }

    fs::path program_;
};

}  // namespace

std::unique_ptr<Engine> open_bubblewrap() {
    // AppArmor's rules go by path, so the system's bwrap may be allowed what relctl's own is not.
    std::vector<fs::path> programs{helper("bwrap")};
    for (const char* name : {"bwrap", "/usr/bin/bwrap"}) {
        const std::optional<fs::path> found = find_program(name);
        if (found && !std::ranges::contains(programs, *found)) programs.push_back(*found);
    }
    Outcome trial;
    for (const fs::path& program : programs) {
        Strings arguments = sandbox_flags(program);
        append(arguments,
               Strings{"--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "/bin/sh", "-c", ":"});
        trial = run({.arguments = arguments, .timeout_seconds = 30});
        if (trial.ok()) return std::make_unique<Bubblewrap>(program);
    }
    const std::string failure = "bwrap cannot make a sandbox: " + last_lines(trial.output, 1);
    if (apparmor_restricts_namespaces()) {
        throw Error(Exit::host, failure + " (AppArmor restricts user namespaces here)",
                    "install the system's bubblewrap and give /usr/bin/bwrap an AppArmor profile that allows "
                    "`userns`, or install Docker or Podman");
    }
    throw Error(
        Exit::host, failure,
        "allow user namespaces, or install Docker or Podman; inside a manylinux image, use --engine host");
}

}  // namespace relctl
