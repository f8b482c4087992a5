#include "build/toolchain.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/lists.hpp"
#include "cache/cache.hpp"
#include "config/embedded.hpp"
#include "engine/helpers.hpp"

namespace relctl {
namespace {

// nvcc prints them as "-I/a" "-isystem" "/b".
Strings folders_in(const std::string& flags) {
    Strings folders;
    for (const std::string& word : split(flags, "\"")) {
        if (contains(word, "/")) folders.push_back(word.substr(word.find('/')));
    }
    return folders;
}

}  // namespace

std::string Toolchain::get(const std::string& key) const { return has(key) ? facts.at(key) : ""; }

Version Toolchain::nvcc_version() const {
    return Version::parse(cut(cut(get("nvcc_version"), ", V").second, " ").first).value_or(Version{});
}

Strings Toolchain::include_folders() const { return folders_in(get("INCLUDES") + get("SYSTEM_INCLUDES")); }

Strings Toolchain::library_folders() const { return folders_in(get("LIBRARIES")); }

Toolchain probe_toolchain(Engine& engine, const Image& image, const ToolchainQuery& query) {
    Job job{.image = image,
            .arguments = {"/bin/sh", "-c", std::string(embedded_files().at("containers/probe.sh")), "probe",
                          query.cuda.first(2).text(), query.python},
            .timeout_seconds = 300};
    append(job.arguments, query.cuda_homes);
    const CacheEntry cached(Section::probes, sha256(image.identity + shell_join(job.arguments)));
    std::string answer = engine.is_isolated() ? load_checked(cached.path()).value_or("") : "";
    if (answer.empty()) {
        const Outcome outcome = engine.run(job);
        if (!contains(outcome.output, "\npath=") || !outcome.ok()) {
            throw Error(Problem{.exit = Exit::machine,
                                .message = "could not look for compilers in " + image.title,
                                .hint = "the image needs a POSIX shell and coreutils",
                                .output = last_lines(outcome.output)});
        }
        answer = outcome.output;
        if (engine.is_isolated()) save_checked(cached.claim(), answer);
    }
    Toolchain toolchain;
    for (const std::string& line : split_lines(answer)) toolchain.facts.insert(cut(line, "="));
    return toolchain;
}

}  // namespace relctl
