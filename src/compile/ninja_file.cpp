#include "compile/ninja_file.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/lists.hpp"

namespace relctl {
namespace {

constexpr int longest_chain = 4;

std::string done_file(const std::string& step) { return "steps/" + step + ".done"; }

}  // namespace

void write_ninja_file(const fs::path& scratch, const std::string& source_folder,
                      const std::vector<std::vector<Stage>>& chains, const Stage& last) {
    std::string graph =
        "rule step\n  command = sh step.sh $name\n  description = $name\nrule mark\n  command = : >$out\n  "
        "description = -\n";
    const auto add = [&](const Stage& stage, const Strings& after) {
        write_file(scratch / "steps" / (stage.name + ".sh"),
                   "cd " + shell_quote(source_folder) + "\n" + stage.script);
        graph += fmt::format("build {}: step {}\n  name = {}\n", done_file(stage.name),
                             join(map_each(after, done_file), " "), stage.name);
    };
    // ninja first runs what has the most steps after it, so it would start every file before it
    // finished one, and an interrupt would lose them all. A tail of empty steps ranks the files.
    Strings tail;
    for (const std::vector<Stage>& chain : chains) {
        for (const Stage& stage : chain) add(stage, stage.after);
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
