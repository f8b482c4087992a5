#include "build/graph.hpp"

#include <fmt/format.h>
#include <map>

#include "base/lists.hpp"
#include "engine/helpers.hpp"

namespace relctl {
namespace {

constexpr int longest_chain = 4;

std::string done_file(const std::string& step) { return "steps/" + step + ".done"; }

std::string word_after(const std::string& line, std::string_view flag) {
    return cut(cut(line, flag).second, " ").first;
}

}  // namespace

Chain split_nvcc_call(const std::string& dry_run, const std::string& name, const std::string& title) {
    std::string variables;
    Chain chain{{.name = name + ".front", .title = title + " front end"}};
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
        const std::string program(trim(cut(line, " ").first, "\""));
        if (const auto [variable, value] = cut(line, "="); is_word(variable, "_")) {
            variables += fmt::format("export {}={}\n", variable, shell_quote(value));
            continue;
        }
        if (line.starts_with("--")) return {};  // Something that nvcc does itself.
        if (!in_back_end && contains(line, " -E -x c++ ")) {
            pending += line + "\n";
            ++preprocessed;
            continue;
        }
        if (!in_back_end && program.ends_with("cicc")) {
            // Older nvccs let the first stage 1 name the module, in place of the front end.
            const std::string arch = word_after(line, " -arch ");
            const bool names_module = contains(line, "--gen_module_id_file");
            if (!names_module) start(arch, arch, {chain[0].name});
            stage1 = chain.back().name;
        } else if (!in_back_end && program.ends_with("ptxas") && !stage1.empty()) {
            const std::string arch = word_after(line, " -arch=");
            start(arch, arch, {stage1});
        } else if (!in_back_end && !stage1.empty()) {
            in_back_end = true;
            start("host", "host code", map_each(chain, std::mem_fn(&Step::name)));
        }
        chain.back().script += std::exchange(pending, "") + (program == "rm" ? "" : line + "\n");
    }
    Strings names = map_each(chain, std::mem_fn(&Step::name));
    sort_unique(names);
    const bool is_sound =
        in_back_end && preprocessed > 0 && names.size() == chain.size() &&
        std::ranges::all_of(names, [](const std::string& each) { return is_word(each, "_."); });
    if (!is_sound) return {};
    for (Step& step : chain) step.script.insert(0, variables);
    return chain;
}

void write_graph(const fs::path& scratch, const std::string& source_folder, const std::vector<Chain>& chains,
                 const Step& last) {
    std::string graph =
        "rule step\n  command = sh step.sh $name\n  description = $name\nrule mark\n  command = : >$out\n  "
        "description = -\n";
    const auto add = [&](const Step& step, const Strings& after) {
        write_file(scratch / "steps" / (step.name + ".sh"),
                   "cd " + shell_quote(source_folder) + "\n" + step.script);
        graph += fmt::format("build {}: step {}\n  name = {}\n", done_file(step.name),
                             join(map_each(after, done_file), " "), step.name);
    };
    // ninja first runs what has the most steps after it, so it would start every file before it
    // finished one, and an interrupt would lose them all. A tail of empty steps ranks the files.
    Strings tail;
    for (const Chain& chain : chains) {
        for (const Step& step : chain) add(step, step.after);
        tail.push_back(chain.back().name);
        for (int i = 0; i < longest_chain; ++i) {
            const std::string mark = fmt::format("{}.mark{}", chain.back().name, i);
            graph +=
                fmt::format("build {}: mark {}\n", done_file(mark), join(map_each(tail, done_file), " "));
            tail = {mark};
        }
    }
    add(last, tail);
    write_file(scratch / "build.ninja", graph);
    write_embedded("containers/step.sh", scratch);
}

}  // namespace relctl
