// nvcc is a driver. For one file it runs, one after another:
//
//   the front end   the preprocessor and cudafe++, which separates host code from device code
//   stage 1         for each virtual arch, the preprocessor and cicc, which make PTX
//   stage 2         for each real arch, ptxas, which makes a cubin from that PTX
//   the host code   fatbinary, and then the host compiler
//
// `nvcc --dryrun` lists those commands. Run as separate jobs, one long file can use every processor.
// The listing is not documented, so anything unexpected in it leaves the call whole.

#include "compile/nvcc_stages.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"

namespace relctl {
namespace {

std::string word_after(const std::string& line, std::string_view flag) {
    return split_once(split_once(line, flag).second, " ").first;
}

}  // namespace

std::vector<Stage> split_nvcc_call(const std::string& dry_run, const std::string& name,
                                   const std::string& title) {
    std::string variables;
    std::vector<Stage> chain{{.name = name + ".front", .title = title + " front end"}};
    std::string stage1;
    std::string pending;  // A preprocessor run, which belongs to the step that reads it.
    int preprocessed = 0;
    bool in_back_end = false;
    const auto start = [&](const std::string& kind, const std::string& label, Strings after) {
        chain.push_back({.name = name + "." + kind, .title = title + " " + label, .after = std::move(after)});
    };
    for (const std::string& printed : split_lines(dry_run)) {
        if (!printed.starts_with("#$ ")) continue;
        const std::string line = printed.substr(3);
        const std::string program(trim(split_once(line, " ").first, "\""));
        if (const auto [variable, value] = split_once(line, "="); is_word(variable, "_")) {
            variables += fmt::format("export {}={}\n", variable, shell_quote(value));
            continue;
        }
        if (line.starts_with("--")) return {};  // Something that nvcc does itself.
        if (!in_back_end && line.contains(" -E -x c++ ")) {
            pending += line + "\n";
            ++preprocessed;
            continue;
        }
        if (!in_back_end && program.ends_with("cicc")) {
            // Older nvccs let the first stage 1 name the module, in place of the front end.
            const std::string arch = word_after(line, " -arch ");
            const bool names_module = line.contains("--gen_module_id_file");
            if (!names_module) start(arch, arch, {chain[0].name});
            stage1 = chain.back().name;
        } else if (!in_back_end && program.ends_with("ptxas") && !stage1.empty()) {
            const std::string arch = word_after(line, " -arch=");
            start(arch, arch, {stage1});
        } else if (!in_back_end && !stage1.empty()) {
            in_back_end = true;
            start("host", "host code", map_each(chain, std::mem_fn(&Stage::name)));
        }
        chain.back().script += std::exchange(pending, "") + (program == "rm" ? "" : line + "\n");
    }
    Strings names = map_each(chain, std::mem_fn(&Stage::name));
    sort_unique(names);
    const bool is_sound =
        in_back_end && preprocessed > 0 && names.size() == chain.size() &&
        std::ranges::all_of(names, [](const std::string& each) { return is_word(each, "_."); });
    if (!is_sound) return {};
    for (Stage& step : chain) step.script.insert(0, variables);
    return chain;
}

}  // namespace relctl
