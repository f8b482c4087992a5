// A build's own code names its downloads, and may patch them once it has them. So each is served under its
// own address, and the build takes it as it would from the network: a repository through git's `insteadOf`,
// crates as cargo's vendored sources, and a file through python/serve_downloads.py.

#include "compile/downloads.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/markup.hpp"
#include "base/patterns.hpp"
#include "base/progress.hpp"
#include "helpers/programs.hpp"
#include "sources/git.hpp"

namespace relctl {
namespace {

constexpr const char* downloads_folder = "downloads";  // In the scratch folder.

fs::path fetched_once(const Json& identity, const std::string& title,
                      const std::function<void(const fs::path&)>& fetch,
                      const std::function<bool(const fs::path&)>& is_intact = {}) {
    const CacheEntry entry(Section::tools, "download-" + digest_of(identity).substr(0, 16));
    const auto make = [&](const fs::path& folder) {
        say("fetching " + title);
        fetch(folder);
    };
    return cached_folder(entry, make, is_intact);
}

[[noreturn]] void fail_to_fetch(const std::string& what, const std::string& output, const std::string& hint) {
    throw Error(Exit::host, "could not fetch " + what, hint, hide_addresses(last_lines(output, 8)));
}

const std::string& source_of(const Download& download) {
    return download.mirror.empty() ? download.address : download.mirror;
}

std::string or_mirror(const Download& download) {
    return download.mirror.empty() ? ", or name a `mirror`" : "";
}

// Returns a folder that holds it as `file`.
fs::path fetch_file(const Download& download) {
    const auto fetch = [&](const fs::path& folder) {
        const Outcome outcome =
            run({.arguments = {helper("curl").string(), "--fail", "--silent", "--show-error", "--location",
                               "--globoff", "--netrc-optional", "--retry", "2", "--output",
                               (folder / "file").string(), source_of(download)},
                 .activity = "still fetching " + download.address});
        if (!outcome.ok())
            fail_to_fetch(source_of(download), outcome.output,
                          "check the address and the network" + or_mirror(download));
        const std::string found = sha256_of_file(folder / "file");
        if (found == download.hash) return;
        if (download.hash.empty()) {
            throw Error(Exit::usage, fmt::format("the download {} has no `sha256`", download.address),
                        fmt::format("if you trust what it holds today, write `sha256: {}`", found));
        }
        throw Error(Exit::usage,
                    fmt::format("{} has the SHA-256 {}, but the recipe says {}", source_of(download), found,
                                download.hash),
                    "find out why the file changed before you correct `sha256`");
    };
    return fetched_once(download.hash, download.address, fetch, [&](const fs::path& folder) {
        return fs::exists(folder / "file") && sha256_of_file(folder / "file") == download.hash;
    });
}

// Returns a folder that holds `repository.git`, with that one commit.
fs::path fetch_commit(const Download& download) {
    return fetched_once(
        Json::array({download.hash, download.tag}), download.address, [&](const fs::path& folder) {
            std::ignore = Git::in_copy(folder).text(
                {"init", "--bare", "--template=", "--initial-branch=relctl", "repository.git"});
            const Outcome outcome = run(
                {.arguments = {helper("git").string(), "--git-dir=" + (folder / "repository.git").string(),
                               "fetch", "--quiet", "--no-tags", "--depth=1", source_of(download),
                               download.hash + ":refs/heads/relctl"},
                 .environment = {{"GIT_TERMINAL_PROMPT", "0"}},
                 .activity = "still fetching " + download.address});
            if (!outcome.ok()) {
                fail_to_fetch(fmt::format("commit {} of {}", download.hash, source_of(download)),
                              outcome.output,
                              "check the address, the commit and the network" + or_mirror(download));
            }
            if (!download.tag.empty())
                write_file(folder / "repository.git/refs/tags" / download.tag, download.hash + "\n");
        });
}

// Returns a folder that holds `crates`, and `config.toml` with @CRATES@ for that folder.
fs::path fetch_crates(const std::vector<fs::path>& locks) {
    for (const fs::path& lock : locks) {
        if (!fs::is_regular_file(lock))
            throw Error(Exit::usage, lock.string() + " is missing",
                        "run `cargo generate-lockfile`, and commit it");
    }
    return fetched_once(
        map_each(locks, sha256_of_file), "the crates of Cargo.lock", [&](const fs::path& folder) {
            const fs::path cargo = helper("cargo");
            // It does not run in the project, whose .cargo/config.toml could name programs to run.
            Command command{
                .arguments = {cargo.string(), "vendor", "--locked", "--respect-source-config", "crates"},
                .folder = folder,
                .environment = {{"PATH", cargo.parent_path().string() + ":" +
                                             environment_variable("PATH").value_or("")}},
                .separate_errors = true,
                .activity = "still fetching crates"};
            for (const fs::path& lock : locks) {
                append(command.arguments, {&lock == locks.data() ? "--manifest-path" : "--sync",
                                           (fs::absolute(lock).parent_path() / "Cargo.toml").string()});
            }
            const Outcome outcome = run(command);
            if (!outcome.ok()) {
                fail_to_fetch("the crates of " + locks[0].string(), outcome.errors,
                              "check the network, and that `cargo fetch --locked` works");
            }
            write_file(folder / "config.toml", replace_all(outcome.output, "= \"crates\"", "= \"@CRATES@\""));
        });
}

// A key and a certificate for the hosts of these addresses, which only this one job trusts.
void write_certificate(const fs::path& folder, const Json& files) {
    Strings names{"DNS:localhost"};
    for (const auto& [address, file] : files.items()) {
        const std::string host = split(address, "/:").at(1);
        names.push_back((has_match(R"(^[\d.]+$)", host) ? "IP:" : "DNS:") + host);
    }
    sort_unique(names);
    const Strings request = split(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30 -subj /CN=relctl "
        "-keyout key.pem -out trusted.pem -addext keyUsage=digitalSignature,keyCertSign "
        "-addext subjectAltName=" +
        join(names, ","));
    const Outcome outcome =
        run({.arguments = joined({helper("openssl").string()}, request), .folder = folder});
    if (!outcome.ok()) {
        throw Error(Exit::host, "could not make a certificate for the downloads",
                    "install OpenSSL 1.1.1 or later", last_lines(outcome.output, 5));
    }
    write_file(folder / "proxy.pem", read_text(folder / "key.pem") + read_text(folder / "trusted.pem"));
}

std::string start_proxy(const Sandbox& sandbox, const Json& files) {
    const fs::path folder = sandbox.scratch() / downloads_folder;
    write_file(folder / "files.json", to_text(files));
    write_embedded("python/serve_downloads.py", folder);
    write_certificate(folder, files);
    return fmt::format(R"(http_proxy=$(python3 -I {0}/serve_downloads.py {0})
export http_proxy https_proxy="$http_proxy" HTTP_PROXY="$http_proxy" HTTPS_PROXY="$http_proxy" no_proxy= NO_PROXY=
export SSL_CERT_FILE={0}/trusted.pem CURL_CA_BUNDLE={0}/trusted.pem REQUESTS_CA_BUNDLE={0}/trusted.pem
)",
                       shell_quote(sandbox.scratch_in_job() + "/" + downloads_folder));
}

// As git's configuration quotes it.
std::string git_string(const std::string& text) {
    return '"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"';
}

}  // namespace

std::string add_downloads(Job& job, const Sandbox& sandbox, const fs::path& root) {
    const auto mount = [&](const fs::path& folder) {
        const Mount wanted{.host = folder, .guest = "/relctl/downloads/" + folder.filename().string()};
        if (!std::ranges::contains(job.mounts, wanted.guest, &Mount::guest)) job.mounts.push_back(wanted);
        return sandbox.engine().path_of(wanted);
    };
    const fs::path home = sandbox.scratch() / "home";
    Json files = Json::object();
    std::string rewrites;
    std::vector<fs::path> locks;
    for (const Download& download : sandbox.core().own_build()->downloads) {
        const std::string& address = download.address;
        if (download.kind == Download::Kind::file) {
            files[address] = mount(fetch_file(download)) + "/file";
        } else if (download.kind == Download::Kind::git) {
            // With or without ".git", as git tries that ending too.
            rewrites += fmt::format(
                "[url {}]\ninsteadOf = {}\n",
                git_string("file://" + mount(fetch_commit(download)) + "/repository"),
                git_string(address.substr(0, address.size() - (address.ends_with(".git") ? 4 : 0))));
        } else {
            locks.push_back(root / address);
        }
    }
    if (!rewrites.empty())
        write_file(home / ".gitconfig",
                   "[safe]\ndirectory = *\n[protocol \"file\"]\nallow = always\n" + rewrites);
    if (!locks.empty()) {
        const fs::path folder = fetch_crates(locks);
        write_file(home / ".cargo/config.toml", replace_all(read_text(folder / "config.toml"), "\"@CRATES@\"",
                                                            git_string(mount(folder) + "/crates")));
        job.environment["CARGO_HOME"] = sandbox.scratch_in_job() + "/home/.cargo";
        job.environment["CARGO_NET_OFFLINE"] = "true";
    }
    return files.empty() ? "" : start_proxy(sandbox, files);
}

Strings refused_downloads(const Sandbox& sandbox) {
    const fs::path file = sandbox.scratch() / downloads_folder / "refused";
    Strings addresses = fs::exists(file) ? split_lines(sandbox.secrets().hide(read_text(file))) : Strings();
    sort_unique(addresses);
    return addresses;
}

}  // namespace relctl
