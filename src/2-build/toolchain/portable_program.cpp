#include "toolchain/portable_program.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/paths.hpp"
#include "base/process.hpp"
#include "cache/cache.hpp"

namespace relctl {

fs::path portable_program(const fs::path& program) {
    const std::string digest = sha256(
        fmt::format("{} {} {}", program.string(), fs::file_size(program), fs::last_write_time(program)));
    return cached_folder(
        CacheEntry(Section::tools, "portable-" + digest.substr(0, 12)), [&](const fs::path& folder) {
            copy_contents(program, folder / "program");
            std::string loader;
            // For a static one, ldd names no file.
            for (const std::string& word : split(run({.arguments = {"ldd", program.string()}}).output)) {
                if (!word.starts_with('/')) continue;
                write_file(folder / base_name(word), read_bytes(word), true);
                if (base_name(word).starts_with("ld-"))
                    loader = fmt::format(R"("$here/{}" --library-path "$here" )", base_name(word));
            }
            write_file(folder / "run",
                       "#!/bin/sh\nhere=${0%/*}\nexec " + loader + "\"$here/program\" \"$@\"\n", true);
        });
}

}  // namespace relctl
