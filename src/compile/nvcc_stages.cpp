// The nvcc calls of a core with `sources`, as jobs for ninja, so that one long file can use every processor.
// stages/nvcc_call.cpp describes the stages.

#include "compile/nvcc_stages.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "stages/nvcc_listing.hpp"

namespace relctl {

std::vector<Stage> split_nvcc_call(const std::string& dry_run, const std::string& name,
                                   const std::string& title) {
    using Tool = NvccListing::Tool;
    const NvccListing listing = NvccListing::parse(dry_run);
    std::vector<Stage> chain{{.name = name + ".front", .title = title + " front end"}};
    std::string stage1;
    std::string pending;  // A preprocessor run, which belongs to the step that reads it.
    int preprocessed = 0;
    bool in_back_end = false;
    const auto start = [&](const std::string& kind, const std::string& label, Strings after) {
        chain.push_back({.name = name + "." + kind, .title = title + " " + label, .after = std::move(after)});
    };
    for (const NvccListing::Line& line : listing.lines) {
        if (line.tool == Tool::nvcc || line.tool == Tool::dependencies) return {};
        if (!in_back_end && line.tool == Tool::preprocessor) {
            pending += line.text + "\n";
            ++preprocessed;
            continue;
        }
        if (!in_back_end && line.tool == Tool::cicc) {
            // Older nvccs let the first stage 1 name the module, in place of the front end.
            if (!line.text.contains("--gen_module_id_file")) start(line.arch(), line.arch(), {chain[0].name});
            stage1 = chain.back().name;
        } else if (!in_back_end && line.tool == Tool::ptxas && !stage1.empty()) {
            start(line.arch(), line.arch(), {stage1});
        } else if (!in_back_end && !stage1.empty()) {
            in_back_end = true;
            start("host", "host code", map_each(chain, std::mem_fn(&Stage::name)));
        }
        chain.back().script +=
            std::exchange(pending, "") + (line.tool == Tool::remove ? "" : line.text + "\n");
    }
    Strings names = map_each(chain, std::mem_fn(&Stage::name));
    sort_unique(names);
    const bool is_sound =
        in_back_end && preprocessed > 0 && names.size() == chain.size() &&
        std::ranges::all_of(names, [](const std::string& each) { return is_word(each, "_."); });
    if (!is_sound) return {};
    for (Stage& step : chain) step.script.insert(0, export_all(listing.variables));
    return chain;
}

}  // namespace relctl
