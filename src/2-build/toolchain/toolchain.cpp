#include "toolchain/toolchain.hpp"

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "base/json.hpp"
#include "base/lists.hpp"
#include "cache/cache.hpp"

namespace relctl {
namespace {

// nvcc prints them as "-I/a" "-isystem" "/b".
Strings folders_in(const std::string& flags) {
    Strings folders;
    for (const std::string& word : split(flags, "\"")) {
        if (word.contains('/')) folders.push_back(word.substr(word.find('/')));
    }
    return folders;
}

}  // namespace

Strings probe_command(const ToolchainQuery& query) {
    return joined({"/bin/sh", "-c", std::string(embedded_files().at("containers/probe.sh")), "probe",
                   query.cuda.value_or(Version{}).first(2).text(), query.python.value_or(""),
                   std::to_string(query.newest_gcc)},
                  query.cuda_homes);
}

Toolchain parse_toolchain(const std::string& answer) {
    std::map<std::string, std::string> lines;
    for (const std::string& line : split_lines(answer)) {
        const auto [name, value] = split_once(line, "=");
        lines[name] = value;
    }
    const auto program = [&](const std::string& name) -> std::optional<Program> {
        if (!lines.contains(name)) return std::nullopt;
        return Program{.path = lines[name], .version = lines[name + "_version"]};
    };
    Toolchain tools{.machine = lines["machine"],
                    .path = lines["path"],
                    .cc = program("cc"),
                    .cxx = program("cxx"),
                    .clang = program("clang"),
                    .cmake = program("cmake"),
                    .ninja = program("ninja"),
                    .sccache = program("sccache"),
                    .python = program("python")};
    if (lines.contains("cuda_home")) {
        const std::string version = split_once(split_once(lines["nvcc_version"], ", V").second, " ").first;
        Nvcc& nvcc = tools.nvcc.emplace(
            Nvcc{.home = lines["cuda_home"],
                 .version = Version::parse(version).value_or(Version{}),
                 .targets = split(lines["nvcc_targets"]),
                 .takes_seed = lines.contains("nvcc_takes_seed"),
                 .include_folders = folders_in(lines["INCLUDES"] + lines["SYSTEM_INCLUDES"]),
                 .library_folders = folders_in(lines["LIBRARIES"])});
        for (const auto& [key, value] : lines) {
            if (key.starts_with("has_")) nvcc.programs.push_back(key.substr(4));
        }
    }
    tools.cudnn =
        Version::parse(lines["CUDNN_MAJOR"] + "." + lines["CUDNN_MINOR"] + "." + lines["CUDNN_PATCHLEVEL"]);
    lines.erase("path");
    tools.digest = digest_of(lines);
    return tools;
}

Toolchain probe_toolchain(Engine& engine, const Image& image, const ToolchainQuery& query) {
    const Job job{.image = image,
                  .environment = query.compilers,
                  .arguments = probe_command(query),
                  .timeout_seconds = 300};
    const CacheEntry cached(Section::probes,
                            digest_of({image.identity, image.variables, job.arguments, job.environment}));
    Json answer = engine.is_isolated() ? load_checked(cached.path()) : Json();
    if (answer.is_null()) {
        const Outcome outcome = engine.run(job);
        if (!outcome.output.contains("\npath=") || !outcome.ok()) {
            throw Error(Exit::host, "could not look for compilers in " + image.title,
                        "the image needs a POSIX shell and coreutils", last_lines(outcome.output));
        }
        answer = outcome.output;
        if (engine.is_isolated()) save_checked(cached.claim(), answer);
    }
    return parse_toolchain(answer.get<std::string>());
}

}  // namespace relctl
