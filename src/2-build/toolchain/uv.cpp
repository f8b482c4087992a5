#include "toolchain/uv.hpp"

#include <fmt/format.h>
#include <mutex>

#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/markup.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "base/quantity.hpp"
#include "cache/cache.hpp"
#include "packaging/names.hpp"
#include "toolchain/index_settings.hpp"
#include "toolchain/pip_settings.hpp"

namespace relctl {
namespace {

// uv draws bars only on a terminal. Elsewhere it names each large file as it starts and as it ends.
class DownloadProgress {
public:
    void operator()(const std::string& line) {
        const Strings words = split(line, " ()");
        if (words.size() > 2 && words[0] == "Downloading") {
            try {
                const std::uint64_t size = parse_size(words[2] + (words.size() > 3 ? words[3] : ""));
                sizes_[words[1]] = size;
                total_ += size;
            } catch (const Malformed&) {
                return;  // Not a line that this knows.
            }
            show_status(
                fmt::format("downloading {} ({})", base_name(words[1]), format_size(sizes_[words[1]])));
        } else if (words.size() == 2 && words[0] == "Downloaded") {
            done_ += sizes_[words[1]];
            show_status(
                fmt::format("downloaded {}: {} of {}", words[1], format_size(done_), format_size(total_)));
        }
    }

private:
    std::map<std::string, std::uint64_t> sizes_;
    std::uint64_t total_ = 0;
    std::uint64_t done_ = 0;
};

// pip takes a third of a second to start, so it is asked once.
UvSettings settings_from_pip(const fs::path& python) {
    static std::mutex mutex;
    static std::optional<UvSettings> known;
    const std::scoped_lock lock(mutex);
    if (known) return *known;
    const Outcome listed =
        run({.arguments = {python.string(), "-m", "pip", "config", "list"}, .separate_errors = true});
    if (listed.ok()) return known.emplace(translate_pip_settings(listed.output));
    if (listed.errors.contains("No module named pip")) return {};
    throw Error(Exit::host, "pip's configuration could not be read",
                "correct it, so that `pip config list` works",
                hide_addresses(last_lines(listed.all_output(), 5)));
}

void add_links(Command& command, const Strings& folders) {
    // The flag would hide the variable.
    std::string configured = command.environment["UV_FIND_LINKS"];
    if (configured.empty() && !std::ranges::contains(command.unset, "UV_FIND_LINKS"))
        configured = environment_variable("UV_FIND_LINKS").value_or("");
    command.environment.erase("UV_FIND_LINKS");
    command.unset.emplace_back("UV_FIND_LINKS");
    for (const std::string& links : joined(split(configured, ","), folders)) {
        const bool is_folder = !links.contains("://");
        append(command.arguments, {"--find-links", is_folder ? fs::absolute(links).string() : links});
        if (!is_folder || !fs::is_directory(links)) continue;
        // uv knows such a wheel by its path, though it may have been built again.
        for (const std::string& file : expand_glob(links, "*.whl")) {
            if (const std::optional<WheelName> name = WheelName::try_parse(file))
                append(command.arguments, {"--refresh-package", name->project});
        }
    }
}

}  // namespace

Command uv_command(const fs::path& uv, const std::string& action, const fs::path& python,
                   const PackageSources& sources, const fs::path& scratch) {
    const CacheEntry store = package_store();
    const UvSettings settings = settings_from_pip(python);
    Command command{.arguments = {uv.string(), "pip", action, "--python", python.string(), "--cache-dir",
                                  store.claim().string(), "--link-mode", "hardlink", "--color", "never"},
                    .folder = scratch,  // Away from the [tool.uv] of whichever project is here.
                    .environment = settings.variables,
                    .unset = {"UV_TORCH_BACKEND", "UV_NO_CACHE", "UV_SYSTEM_PYTHON", "UV_COMPILE_BYTECODE"}};
    store.touch();
    append(command.arguments, settings.flags);
    if (sources.is_only_pypi) keep_only_default_index(command, scratch);
    add_links(command, sources.find_links);
    const TorchSource torch = sources.is_only_pypi ? TorchSource() : sources.torch;
    if (torch.index) {
        // Such an index holds old copies of other packages too, so it must not be the only one for them.
        append(command.arguments, {"--index", *torch.index, "--index-strategy", "unsafe-first-match"});
    } else if (torch.is_for_cpu) {
        append(command.arguments, {"--torch-backend", "cpu"});
    } else if (torch.cuda_on_own_index) {
        append(command.arguments,
               {"--torch-backend", "cu" + replace_all(torch.cuda_on_own_index->text(), ".", "")});
    }
    return command;
}

void add_certificates(Environment& variables) {
    for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"}) {
        if (fs::exists(bundle) && !environment_variable("SSL_CERT_FILE"))
            variables.emplace("SSL_CERT_FILE", bundle);
    }
}

Outcome run_installer(Command command, const std::string& what, const fs::path& scratch) {
    command.environment.insert({{"PYTHONNOUSERSITE", "1"}, {"TMPDIR", scratch.string()}});
    command.activity = "still fetching " + hide_addresses(what);
    command.on_line = DownloadProgress();
    add_certificates(command.environment);
    Outcome outcome = run(command);
    outcome.errors = hide_addresses(outcome.errors);
    if (!outcome.ok()) outcome.output = hide_addresses(outcome.output);
    return outcome;
}

void make_scripts_portable(const fs::path& bin) {
    for (const std::string& name : fs::is_directory(bin) ? names_in(bin) : Strings()) {
        if (!fs::is_regular_file(bin / name)) continue;
        const auto [first_line, rest] = split_once(read_text(bin / name), "\n");
        const bool is_wrapped = rest.starts_with("'''exec'");  // For a path that is long or has spaces.
        if (!first_line.starts_with("#!") || !(is_wrapped || first_line.contains("python"))) continue;
        write_file(bin / name,
                   "#!/usr/bin/env python3\n" + (is_wrapped ? split_once(rest, "' '''\n").second : rest),
                   true);
    }
}

}  // namespace relctl
