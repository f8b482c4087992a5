#pragma once

#include "base/process.hpp"
#include "lock/lock.hpp"
#include "secrets/secrets.hpp"

namespace relctl {

struct Image {
    std::string title;      // For people.
    std::string identity;   // Of its content, the same on every engine for a built-in builder.
    std::string reference;  // What the engine calls a named image.
    fs::path root;          // A built-in builder's files.
    Environment variables;  // A built-in builder's, as ENV sets those of a named image.
    PackageSets packages;   // What a lock records of it.
};

struct Mount {
    fs::path host;
    std::string guest;
    bool writable = false;
    bool is_live = false;  // Is our own folder even in a job that may change its image.
    // Files that need not be sent to an engine that cannot see ours.
    std::function<bool(const std::string&)> skip;
};

struct Job {
    Image image;
    std::vector<Mount> mounts;
    std::string folder = "/";
    Environment environment;
    Strings passed;  // Taken from our environment by name, so that no value shows in a command line.
    Secrets secrets;
    Strings arguments;
    bool network = false;
    bool may_change_image = false;  // For a set-up step, which then runs as root on copies of the mounts.
    int timeout_seconds = 0;
    bool is_interactive = false;                      // For command_line(): it reads the terminal.
    std::function<void(const std::string&)> on_line;  // Gets each line as it is, secrets and all.
};

// Runs a command in an image. Its methods may be called from several threads.
class Engine : boost::noncopyable {
public:
    virtual ~Engine() = default;

    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual bool is_isolated() const { return true; }
    // What an image's own ENV would have set, for an engine that has no image.
    [[nodiscard]] virtual Environment image_variables() const { return {}; }

    // Where a job sees the mount.
    [[nodiscard]] std::string path_of(const Mount& mount) const {
        return is_isolated() ? mount.guest : mount.host.string();
    }

    // The one that the lock has for that name, if there is one.
    virtual Image named_image(const std::string& name, const Lock* lock) = 0;

    // Whether the mounts are our own folders. If not, they are copied in before a job and out after it.
    virtual bool shares_files(const Image& /*image*/) { return true; }

    // A failure of the command is an Outcome, with the secrets hidden. One of the engine throws.
    Outcome run(Job job);

    // A shell command that runs the job by hand.
    [[nodiscard]] virtual std::string command_line(const Job& job) const = 0;

protected:
    virtual Outcome launch(const Job& job) = 0;
};

// For engines whose process is a child of ours: the job's environment, and its shell form.
Environment environment_with_passed(const Job& job);
std::string shell_with_environment(const Job& job, const Strings& arguments);

}  // namespace relctl
