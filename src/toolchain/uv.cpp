#include "toolchain/uv.hpp"

#include <fmt/format.h>
#include <mutex>

#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "base/quantity.hpp"
#include "cache/cache.hpp"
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
    throw Error(Problem{.exit = Exit::host,
                        .message = "pip's configuration could not be read",
                        .hint = "correct it, so that `pip config list` works",
                        .output = last_lines(listed.all_output(), 5)});
}

}  // namespace

Command uv_command(const fs::path& uv, const std::string& action, const fs::path& python,
                   const TorchSource& torch) {
    const CacheEntry store(Section::python, sha256("uv").substr(0, 16));
    const UvSettings settings = settings_from_pip(python);
    Command command{.arguments = {uv.string(), "pip", action, "--python", python.string(), "--cache-dir",
                                  store.claim().string(), "--link-mode", "hardlink", "--color", "never"},
                    .environment = settings.variables,
                    .unset = {"UV_TORCH_BACKEND", "UV_NO_CACHE", "UV_SYSTEM_PYTHON", "UV_COMPILE_BYTECODE"}};
    store.touch();
    append(command.arguments, settings.flags);
    if (torch.index) {
        // Such an index holds old copies of other packages too, so it must not be the only one for them.
        append(command.arguments, {"--index", *torch.index, "--index-strategy", "unsafe-first-match"});
    } else if (torch.cuda_on_own_index) {
        append(command.arguments,
               {"--torch-backend", "cu" + replace_all(torch.cuda_on_own_index->text(), ".", "")});
    }
    return command;
}

Outcome run_installer(Command command, const std::string& what, const fs::path& scratch) {
    command.environment.insert({{"PYTHONNOUSERSITE", "1"}, {"TMPDIR", scratch.string()}});
    command.activity = "still fetching " + what;
    command.on_line = DownloadProgress();
    for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"}) {
        if (fs::exists(bundle) && !environment_variable("SSL_CERT_FILE"))
            command.environment.emplace("SSL_CERT_FILE", bundle);
    }
    return run(command);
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
