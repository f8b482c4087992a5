#include "toolchain/sdists.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/json.hpp"
#include "base/lists.hpp"
#include "base/markup.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "helpers/programs.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/index_settings.hpp"
#include "toolchain/portable_program.hpp"

namespace relctl {
namespace {

constexpr int seconds_for_a_build = 3600;

// Gives a job the files and folders of this machine that a command for uv names.
class Inputs {
public:
    Inputs(Job& job, const Engine& engine, const fs::path& scratch)
        : job_(job), engine_(engine), scratch_{.host = scratch, .guest = "/build", .writable = true} {
        job.mounts.push_back(scratch_);
    }

    [[nodiscard]] std::string scratch() const { return engine_.path_of(scratch_); }

    // Any other word is returned as it is.
    std::string path_in_job(const std::string& word) {
        const std::string scheme = word.starts_with("file:///") ? "file://" : "";
        const fs::path path = word.substr(scheme.size());
        if (!engine_.is_isolated() || !path.is_absolute()) return word;
        if (path.string().starts_with(scratch_.host.string()))
            return scheme + scratch() + path.string().substr(scratch_.host.string().size());
        if (!fs::exists(path)) return word;
        const std::string place = fmt::format("/inputs/{}", ++count_);
        if (fs::is_directory(path)) {
            job_.mounts.push_back({.host = path, .guest = place});
            return scheme + place;
        }
        const std::string copy = place + "/" + path.filename().string();
        copy_contents(path, scratch_.host / copy);
        return scheme + scratch() + copy;
    }

private:
    Job& job_;
    const Engine& engine_;
    Mount scratch_;
    int count_ = 0;
};

// The status alone does not tell an sdist's own failure from the machine's.
void throw_if_build_failed(const Outcome& outcome, const std::string& what) {
    const bool is_machines = matches_any({"*Failed to fetch*", "*No space left*"}, outcome.errors);
    if (!outcome.timed_out && (outcome.ok() || is_machines || !outcome.errors.contains("build `"))) return;
    const std::string name = split_once(split_once(outcome.errors, "build `").second, "`").first;
    throw FailedBuild(
        Exit::rule, fmt::format("{} has no wheel, and its sdist does not build", name.empty() ? what : name),
        "require a version that has a wheel; if your users build it with libraries of their own, give "
        "--find-links a folder with such a wheel",
        last_lines(std::string(trim(split_once(outcome.errors, "hint:").first)), 15));
}

}  // namespace

Outcome SdistBuilder::run_inside(Command command, const WorkFolder& work) const {
    Job job{.image = builtin_image(engine_, {.python = resolver_.python}),
            .network = true,
            .timeout_seconds = seconds_for_a_build};
    Inputs inputs(job, engine_, work.path());
    for (const auto& variable : uv_variables()) {
        if (!std::ranges::contains(command.unset, variable.first)) command.environment.insert(variable);
    }
    if (const std::vector<fs::path> files = uv_config_files(); !files.empty())
        command.environment.emplace("UV_CONFIG_FILE", files[0].string());
    if (const fs::path logins = environment_variable("HOME").value_or("") + "/.netrc"; fs::exists(logins))
        command.environment.emplace("NETRC", logins.string());
    add_certificates(command.environment);
    *(std::ranges::find(command.arguments, "--cache-dir") + 1) = (work.path() / "store").string();
    if (engine_.is_isolated()) {
        const std::string folder = inputs.path_in_job(portable_program(command.arguments[0]).string());
        command.arguments[0] = folder + "/run";
    }
    const std::string python = *(std::ranges::find(command.arguments, "--python") + 1);

    // A script keeps the index's token out of the engine's command line.
    std::string script = fmt::format("export HOME={0} TMPDIR={0}\n", shell_quote(inputs.scratch()));
    if (engine_.is_isolated()) script += "export LDSHARED='gcc -shared' LDCXXSHARED='g++ -shared'\n";
    const auto in_job = [&](const std::string& word) {
        return word == python && engine_.is_isolated() ? std::string(builder_prefix) + "/bin/python3"
                                                       : inputs.path_in_job(word);
    };
    for (const auto& [name, value] : command.environment) {
        if (is_word(name, "_"))
            script += fmt::format("export {}={}\n", name,
                                  shell_quote(join(map_each(split(value, " "), in_job), " ")));
    }
    if (const fs::path list = work.path() / "requirements.in"; fs::exists(list)) {
        write_file(list, join(map_each(split_lines(read_text(list)),
                                       [&](const std::string& line) {
                                           return join(map_each(split(line, " "), in_job), " ");
                                       }),
                              "\n"));
    }
    script += fmt::format("cd \"$HOME\"\n{} >answer\n", shell_join(map_each(command.arguments, in_job)));
    write_file(work.path() / "run.sh", script);
    job.arguments = {"/bin/sh", inputs.scratch() + "/run.sh"};
    Outcome outcome = engine_.run(job);
    outcome.errors = hide_addresses(std::exchange(outcome.output, ""));
    if (outcome.ok()) outcome.output = read_text(work.path() / "answer");
    return outcome;
}

Strings SdistBuilder::resolve(const Strings& requirements) const {
    if (const std::optional<Strings> pins = resolver_.resolve_with_sdists(requirements)) return *pins;
    show_status("asking the sdist of a dependency what it requires");
    const WorkFolder work("sdists");
    const Outcome outcome = run_inside(resolver_.compile_command(requirements, work), work);
    throw_if_build_failed(outcome, "a dependency");
    return pins_in(outcome);
}

fs::path SdistBuilder::wheel_of(const std::string& pin) const {
    const std::string key =
        to_text({pin, resolver_.python, host_machine(), engine_.is_isolated(), resolver_.sources.is_only_pypi,
                 index_digest(), digest_of_folders(resolver_.sources.find_links)});
    const auto build = [&](const fs::path& folder) {
        say("building " + hide_addresses(pin) + ", which has no wheel");
        const WorkFolder work("sdists");
        Command command =
            uv_command(helper("uv"), "install", resolver_.program, resolver_.sources, work.path());
        append(command.arguments, {"--no-deps", "--target", (work.path() / "site").string(), "--", pin});
        const Outcome outcome = run_inside(command, work);
        throw_if_build_failed(outcome, hide_addresses(pin));
        // uv leaves the wheel that it built in its store.
        for (const std::string& file : outcome.ok() ? list_files(work.path() / "store") : Strings()) {
            const std::optional<WheelName> name = WheelName::try_parse(base_name(file));
            if (!name || escaped_name(name->project) != project_of_pin(pin)) continue;
            copy_contents(work.path() / "store" / file, folder / base_name(file));
            return;
        }
        throw Error(Exit::host, "uv could not fetch or build " + hide_addresses(pin),
                    "check the network, the free disk space, and pip's or uv's configuration",
                    last_lines(outcome.errors, 12));
    };
    const fs::path folder = cached_folder(CacheEntry(Section::python, sha256(key).substr(0, 16)), build,
                                          [](const fs::path& made) { return !fs::is_empty(made); });
    return folder / names_in(folder).at(0);
}

}  // namespace relctl
