#include <fmt/format.h>

#include "artifact/sidecar.hpp"
#include "base/paths.hpp"
#include "compile/core_build.hpp"
#include "compile/own_build.hpp"

namespace relctl {
namespace {

// Of these sorted files, the one at the path or those under it.
std::span<const std::string> files_at(const std::string& path, const Strings& files) {
    if (path.empty()) return files;
    const auto same = std::ranges::lower_bound(files, path);
    if (same != files.end() && *same == path) return {same, 1};
    return {std::ranges::lower_bound(files, path + '/'),
            std::ranges::lower_bound(files, path + char{'/' + 1})};
}

class CommandRun : public OwnBuildRun {
public:
    using OwnBuildRun::OwnBuildRun;

protected:
    void set_up(const fs::path& copy, Job& /*job*/) override {
        // An output of an earlier build by hand must not pass for this one's.
        for (const std::string& pattern : outputs_) {
            for (const std::string& file : files_matching(copy, {pattern})) {
                if (!is_native_code(copy / file)) continue;
                // A pattern that reaches everywhere also meets libraries that the build needs.
                if (pattern.starts_with("**")) {
                    prebuilt_[file] = hash_of_source(copy / file);
                } else {
                    fs::remove(copy / file);
                }
            }
        }
    }

    std::optional<Problem> collect(const fs::path& copy, BuildResult& result) override {
        Problem problem{.message = collect_outputs(copy, result),
                        .hint = "make `outputs` name what the command writes, relative to the source folder"};
        if (problem.message.empty()) {
            keep_libraries_to_vendor(copy, {}, result);
            return std::nullopt;
        }
        if (!prebuilt_.empty()) {
            problem.hint += fmt::format(
                "; {} was among the sources before the build, and the command did not write it again: delete "
                "it, or have git "
                "ignore it",
                prebuilt_.begin()->first);
        }
        return problem;
    }

private:
    // Returns what is wrong, if anything.
    std::string collect_outputs(const fs::path& copy, BuildResult& result) const {
        std::map<std::string, std::string> origins;
        for (const std::string& pattern : outputs_) {
            Strings matches = files_matching(copy, {pattern});
            std::erase_if(matches, [&](const std::string& file) {
                return prebuilt_.contains(file) && prebuilt_.at(file) == hash_of_source(copy / file);
            });
            if (matches.empty()) {
                return fmt::format("{}: its command ended with status 0, but left no {}", core_.id, pattern);
            }
            for (const std::string& match : expand_glob(copy, pattern)) {
                // A folder keeps its own name, and what is in it keeps its place.
                const std::size_t start = match.size() - base_name(match).size();
                for (const std::string& file : files_at(match, matches)) {
                    const auto [first, is_new] = origins.emplace(file.substr(start), file);
                    if (!is_new && first->second != file) {
                        return fmt::format("{}: the outputs {} and {} have one name", core_.id, first->second,
                                           file);
                    }
                }
            }
        }
        if (origins.empty()) return core_.id + ": its outputs hold no file";
        // A project may write its own sidecar beside the library, and not think of it as an output.
        const std::string sidecar = join_path(folder_of(origins.begin()->second), sidecar_name);
        if (fs::exists(copy / sidecar) && !origins.begin()->first.contains('/')) {
            origins.emplace(sidecar_name, sidecar);
        }
        for (const auto& [name, file] : origins) {
            if (!is_within(copy / file, copy) || !fs::is_regular_file(copy / file)) {
                return fmt::format("{}: the output {} is a link to something that is not a file of the build",
                                   core_.id, file);
            }
            keep(copy / file, "outputs/" + name, result);
        }
        return {};
    }

    const Strings& outputs_ = core_.command()->outputs;
    FileHashes prebuilt_;
};

}  // namespace

std::unique_ptr<CoreBuild> build_by(const CommandSettings& method, Sandbox& sandbox,
                                    const ProjectSources& sources, const BuildOptions& options) {
    return std::make_unique<CommandRun>("its command", method, sandbox, sources, options);
}

}  // namespace relctl
