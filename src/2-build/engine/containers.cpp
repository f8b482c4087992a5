// Docker and Podman, through their command lines, which are the same for all that is needed here.
#include <fmt/format.h>
#include <set>
#include <unistd.h>

#include "base/error.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "engine/engines.hpp"
#include "formats/tar/tar.hpp"

namespace relctl {
namespace {

constexpr int answer_seconds = 60;
constexpr const char* docker_proxies =
    "ALL_PROXY FTP_PROXY HTTP_PROXY HTTPS_PROXY all_proxy ftp_proxy http_proxy https_proxy";

// --mount takes one row of CSV, but Podman 3.4 knows no quoting in it. So it is quoted only
// for a path that neither plain form can spell.
std::string mount_flag(const Mount& mount) {
    const std::string host = mount.host.string();
    const bool needs_quotes = host.find_first_of(",\"\n") != std::string::npos;
    if (needs_quotes && !host.contains(':')) {
        return fmt::format("--volume={}:{}{}", host, mount.guest, mount.writable ? "" : ":ro");
    }
    return fmt::format("--mount=type=bind,{0}source={1}{0},target={2}{3}", needs_quotes ? "\"" : "",
                       replace_all(host, "\"", "\"\""), mount.guest, mount.writable ? "" : ",readonly");
}

class ContainerEngine : public Engine {
public:
    ContainerEngine(std::string program, std::string remote)
        : program_(std::move(program)), remote_(std::move(remote)) {
        if (!find_program(program_)) {
            throw Error(Exit::host, program_ + " is not installed", "install Docker or Podman");
        }
        is_podman_ = program_ == "podman" || lower(ask({"--version"}).output).contains("podman");
        const Outcome info = ask({"info", "--format",
                                  is_podman_ ? "rootless={{.Host.Security.Rootless}}"
                                             : "{{.ServerVersion}} {{.SecurityOptions}}"});
        if (!info.ok() || trim(info.output).starts_with('[')) fail("does not answer", info);
        is_rootless_ = info.output.contains("rootless=true") || info.output.contains("name=rootless");
        remaps_users_ = info.output.contains("name=userns");
        if (is_podman_ && !is_elsewhere() && !environment_variable("CONTAINER_HOST")) {
            require_working_runtime();
        }
        remove_orphans();
    }

    [[nodiscard]] std::string name() const override { return title(); }

    Image named_image(const std::string& name, const Lock* lock) override {
        const std::scoped_lock pulling(mutex_);
        const PackageRequest request{.kind = "image", .platform = "any", .asks = {name}};
        const Pins* locked = lock != nullptr ? lock->find(request) : nullptr;
        if (lock != nullptr && locked == nullptr) lock->warn_of_lack(request);
        const std::string id = locked != nullptr ? locked_image_id(name, *locked) : pulled_image_id(name);
        return {
            .title = name,
            .identity = "sha256:" + id,
            .reference = id,
            .packages = {{request, locked != nullptr ? *locked : Pins{{name_by_digest(name, id), {id}}}}}};
    }

    bool shares_files(const Image& image) override {
        if (is_elsewhere()) return false;
        std::call_once(sharing_tested_, [&] { shares_files_ = sees_our_files(image); });
        return shares_files_;
    }

    [[nodiscard]] std::string command_line(const Job& job) const override {
        const char* streams = job.is_interactive ? " --interactive $([ -t 0 ] && echo --tty) " : " ";
        return shell_join({program_, "run", "--rm"}) + streams + shell_join(container_flags(job, true));
    }

protected:
    Outcome launch(const Job& job) override {
        import_if_needed(job.image);
        return launch_as(job, !job.may_change_image && shares_files(job.image));
    }

private:
    [[nodiscard]] std::string title() const {
        return remote_.empty() ? program_ : program_ + " at " + remote_;
    }

    [[nodiscard]] bool is_elsewhere() const {
        const std::string address =
            environment_variable(is_podman_ ? "CONTAINER_HOST" : "DOCKER_HOST").value_or("unix:");
        const bool has_connection =
            is_podman_ && !environment_variable("CONTAINER_CONNECTION").value_or("").empty();
        return !remote_.empty() || !address.starts_with("unix:") || has_connection;
    }

    [[nodiscard]] Command command(const Strings& arguments) const {
        Command result{.arguments = {program_}, .separate_errors = true};
        if (!remote_.empty()) {
            result.arguments.push_back((program_ == "podman" ? "--url=" : "--host=") + remote_);
        }
        append(result.arguments, arguments);
        return result;
    }

    [[nodiscard]] Outcome ask(const Strings& arguments) const {
        Command question = command(arguments);
        question.timeout_seconds = answer_seconds;
        return relctl::run(question);
    }

    [[noreturn]] void fail(const std::string& what, const Outcome& outcome) const {
        Strings lines = split_lines(last_lines(std::string(trim(outcome.errors)), 6));
        // The `docker` that Podman installs greets before each answer.
        std::erase_if(lines, [](const std::string& line) {
            return trim(line).empty() || line.starts_with("Emulate Docker CLI");
        });
        throw Error(
            Exit::host,
            fmt::format("{} {}: {}", title(), what, lines.empty() ? "it gave no reason" : join(lines, " ")),
            fmt::format("start {} and check that you may use it, or choose another --engine", program_));
    }

    void must(const Command& step, const std::string& what) const {
        if (const Outcome outcome = relctl::run(step); !outcome.ok()) fail("could not " + what, outcome);
    }

    // Podman answers even where its runtime can start nothing. A working one gets as far as
    // looking for the program.
    void require_working_runtime() const {
        const WorkFolder work("podman");
        fs::create_directory(work.path() / "root");
        const Outcome trial =
            ask({"run", "--rm", "--network=none", "--rootfs", (work.path() / "root").string(), "/absent"});
        if (!trial.errors.contains("/absent")) fail("cannot start a container", trial);
    }

    // A relctl that was killed could not remove its containers. Their names say whose they were.
    void remove_orphans() const {
        for (const std::string& container : split(
                 ask({"ps", "--all", "--filter=label=relctl.scope=" + process_scope(), "--format={{.Names}}"})
                     .output)) {
            const Strings parts = split(container, "-");
            if (parts.size() == 4 && process_token(parts[1]) != parts[1] + "-" + parts[2]) {
                std::ignore = ask(removal_of(container));
            }
        }
    }

    static Strings removal_of(const std::string& container) { return {"rm", "--force", container}; }

    [[nodiscard]] std::string image_id(const std::string& name) const {
        const Outcome found = ask({"image", "inspect", "--format={{.Id}}", name});
        return found.ok() ? replace_all(trim(found.output), "sha256:", "") : "";
    }

    [[nodiscard]] std::string pulled_image_id(const std::string& name) const {
        if (std::string id = image_id(name); !id.empty()) return id;
        say("pulling " + name);
        Command pull = command({"pull", name});
        pull.activity = "still pulling " + name;
        const Outcome pulled = relctl::run(pull);
        if (std::string id = image_id(name); !id.empty()) return id;
        throw Error(Exit::host, fmt::format("{} could not get the image {}", title(), name),
                    "check its name and your login, or remove `image` to use the built-in builder",
                    last_lines(pulled.all_output(), 5));
    }

    // An image that came from no registry has no digest, and is known only by its id.
    [[nodiscard]] std::string name_by_digest(const std::string& name, const std::string& id) const {
        const Outcome found =
            ask({"image", "inspect", "--format={{range .RepoDigests}}{{println .}}{{end}}", id});
        const std::string whole = split_once(name, "@").first;
        const std::size_t colon = whole.find(':', whole.rfind('/') + 1);
        const std::string repository = whole.substr(0, colon);
        for (const std::string& each : split(found.output)) {
            const auto [theirs, digest] = split_once(each, "@");
            if (found.ok() && ("/" + theirs).ends_with("/" + repository)) return repository + "@" + digest;
        }
        return name;
    }

    [[nodiscard]] std::string locked_image_id(const std::string& name, const Pins& locked) const {
        const auto& [reference, ids] = *locked.begin();
        if (std::string id = image_id(ids.at(0)); !id.empty()) return id;
        if (reference.contains('@')) return pulled_image_id(reference);
        throw Error(Exit::host,
                    fmt::format("{} does not have the image that was locked as {}", title(), name),
                    "load that one, sha256:" + ids.at(0) + ", or run `relctl lock --upgrade`");
    }

    static std::string reference_of(const Image& image) {
        return image.root.empty() ? image.reference
                                  : "localhost/relctl-builder:" + image.identity.substr(0, 16);
    }

    void import_if_needed(const Image& image) {
        const std::scoped_lock lock(mutex_);
        if (image.root.empty() || imported_.contains(image.identity)) return;
        const FileLock importing(image.root.parent_path() / "import.lock", FileLock::Kind::exclusive,
                                 "another run that is loading the " + image.title + " builder");
        if (image_id(reference_of(image)).empty()) {
            say(fmt::format("loading the {} builder into {}, once", image.title, title()));
            const WorkFolder work("import");
            // The files keep their times, or Python would compile its library again in every container.
            write_tar(work.path() / "root.tar", {{.folder = image.root}}, std::nullopt);
            Command import = command({"import", "-", reference_of(image)});
            import.input_file = work.path() / "root.tar";
            import.activity = "still loading the builder";
            must(import, "load the builder");
        }
        imported_.insert(image.identity);
    }

    // A local socket may still lead to a daemon in a virtual machine, or outside our own container.
    bool sees_our_files(const Image& image) {
        import_if_needed(image);
        const WorkFolder work("sharing");
        std::ignore = launch_as({.image = image,
                                 .mounts = {{.host = work.path(), .guest = "/build", .writable = true}},
                                 .arguments = {"/bin/sh", "-c", ": >/build/seen"},
                                 .timeout_seconds = answer_seconds},
                                true);
        return access((work.path() / "seen").c_str(), W_OK) == 0;
    }

    [[nodiscard]] Strings container_flags(const Job& job, bool bind) const {
        Strings flags{job.network ? "--network=host" : "--network=none", "--security-opt=label=disable",
                      "--workdir=" + job.folder, "--log-driver=none"};
        if (!job.network) flags.emplace_back("--hostname=relctl");
        // Docker shares the host's network only with a container that has the host's users too.
        if (job.network && remaps_users_) flags.emplace_back("--userns=host");
        // As under bubblewrap. The engines' own limits are 64 MB, and for Podman 2,048 processes.
        flags.push_back(fmt::format("--shm-size={}", usable_memory() / 2));
        if (is_podman_) flags.emplace_back("--pids-limit=0");
        // Podman would wait before it removes a running container, and 3.4 has no `rm --time`.
        if (is_podman_) flags.emplace_back("--stop-timeout=0");
        // Where NVIDIA's runtime is the default, it refuses a CUDA image that is newer than the driver.
        if (const std::string gpus = "NVIDIA_VISIBLE_DEVICES";
            !job.environment.contains(gpus) && !std::ranges::contains(job.passed, gpus)) {
            flags.push_back("--env=" + gpus + "=void");
        }
        // Each would hand the job its own proxies, with their logins.
        if (is_podman_) flags.emplace_back("--http-proxy=false");
        for (const std::string& proxy : is_podman_ ? Strings() : split(docker_proxies)) {
            if (!job.environment.contains(proxy) && !std::ranges::contains(job.passed, proxy))
                flags.push_back("--env=" + proxy + "=");
        }
        // Without root, the container's root is the caller already.
        flags.push_back(bind && !is_rootless_ ? fmt::format("--user={}:{}", getuid(), getgid())
                                              : "--user=0:0");
        for (const Mount& mount : job.mounts) {
            if (bind || mount.is_live) flags.push_back(mount_flag(mount));
        }
        for (const auto& [variable, value] : job.environment) {
            flags.push_back(fmt::format("--env={}={}", variable, value));
        }
        for (const std::string& variable : job.passed) flags.push_back("--env=" + variable);
        append(flags, Strings{"--entrypoint=" + job.arguments.at(0), reference_of(job.image)});
        flags.insert(flags.end(), job.arguments.begin() + 1, job.arguments.end());
        return flags;
    }

    void copy_in(const Job& job, const std::string& container, const fs::path& tar) const {
        std::vector<TarTree> trees;
        for (const Mount& mount : job.mounts) {
            if (!mount.is_live)
                trees.push_back({.folder = mount.host, .name = mount.guest.substr(1), .skip = mount.skip});
        }
        write_tar(tar, trees, std::nullopt);
        Command copy = command({"cp", "-", container + ":/"});
        copy.input_file = tar;
        must(copy, "take the sources");
    }

    void copy_out(const Mount& mount, const std::string& container, const fs::path& tar) const {
        Command copy = command({"cp", container + ":" + mount.guest, "-"});
        copy.output_file = tar;
        must(copy, "hand back the results");
        try {
            extract_tar(tar, mount.host);
        } catch (const Malformed& error) {
            throw Error(Exit::host,
                        fmt::format("the results from {} are unusable: {}", title(), error.what()),
                        "run again");
        }
    }

    Outcome launch_as(const Job& job, bool bind) const {
        const std::string container =
            fmt::format("relctl-{}-{}", process_token(std::to_string(getpid())), random_suffix());
        Command removal = command(removal_of(container));
        removal.timeout_seconds = answer_seconds;
        Strings arguments{bind ? "run" : "create", "--name=" + container,
                          "--label=relctl.scope=" + process_scope()};
        if (bind) arguments.emplace_back("--rm");
        append(arguments, container_flags(job, bind));
        Command attached = command(bind ? arguments : Strings{"start", "--attach", container});
        attached.timeout_seconds = job.timeout_seconds;
        attached.on_line = job.on_line;
        try {
            Outcome outcome =
                bind ? relctl::run(attached) : run_on_copies(job, container, command(arguments), attached);
            if (!bind || !outcome.ok()) run_to_clean_up(removal);
            return outcome;
        } catch (...) {
            run_to_clean_up(removal);
            throw;
        }
    }

    [[nodiscard]] Outcome run_on_copies(const Job& job, const std::string& container, const Command& create,
                                        const Command& start) const {
        const WorkFolder work("transfer");
        must(create, "create a container");
        if (!job.mounts.empty()) copy_in(job, container, work.path() / "files.tar");
        Outcome outcome = relctl::run(start);
        for (const Mount& mount : job.mounts) {
            if (mount.writable && !mount.is_live && outcome.ok())
                copy_out(mount, container, work.path() / "files.tar");
        }
        return outcome;
    }

    std::string program_;
    std::string remote_;
    bool is_podman_ = false;
    bool is_rootless_ = false;
    bool remaps_users_ = false;
    std::mutex mutex_;
    std::set<std::string> imported_;
    std::once_flag sharing_tested_;
    bool shares_files_ = false;
};

}  // namespace

std::unique_ptr<Engine> open_container_engine(const std::string& program, const std::string& remote) {
    return std::make_unique<ContainerEngine>(program, remote);
}

}  // namespace relctl
