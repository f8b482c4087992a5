#include <fmt/format.h>

#include "base/lists.hpp"
#include "gpu/arch_parser.hpp"
#include "gpu/catalog.hpp"
#include "recipe/core_values.hpp"

namespace relctl {
namespace {

// YAML splits `[compute_80:sm_80,sm_86]` at its comma. That is undone here.
std::string list_text(const YamlNode& node, Reader& reader) {
    std::string text;
    for (const YamlNode* item : Reader::items(&node)) {
        const bool continues = item->glued_to_previous || item->text.starts_with("code=");
        if (!continues && text.substr(text.rfind(';') + 1).contains(':') && !item->text.contains(':') &&
            item->text.starts_with("sm_")) {
            reader.complain(
                *item,
                fmt::format("it is not clear whether {} is to be made from the PTX of the target before it",
                            item->text),
                "write the list as one string: a comma before it shares that PTX, and a semicolon does not");
        }
        text += (text.empty() ? "" : (continues ? "," : ";")) + reader.text(item).value_or("");
    }
    return text;
}

Location place_of(const YamlNode& node, const std::string& word) {
    const YamlNode* holder = find_first(node.items, [&](const YamlNode& item) { return item.text == word; });
    if (holder == nullptr) {
        holder = find_first(node.items, [&](const YamlNode& item) { return item.text.contains(word); });
    }
    return (holder != nullptr ? *holder : node).location(word);
}

Problem lacking_target(Arch arch, const Cuda& cuda, const CudaTables& tables) {
    const std::string release = cuda.toolkit.release.text();
    std::vector<Version> having;
    for (const Toolkit& toolkit : tables.toolkits) {
        if (std::ranges::contains(toolkit.archs, arch.text())) having.push_back(toolkit.release);
    }
    const Gpu* renamed = find_first(tables.gpus, [&](const Gpu& gpu) { return gpu.formerly == arch.number; });
    if (having.empty()) {
        return {.hint = fmt::format("no known toolkit has it; CUDA {} has {}", release,
                                    join(cuda.toolkit.archs, " "))};
    }
    if (having.front() > cuda.toolkit.release) {
        return {.hint = fmt::format("it needs CUDA {} or later: raise `cuda`, or drop the target",
                                    having.front().text())};
    }
    if (renamed != nullptr) {
        return {.hint = fmt::format("write {} (sm_{})", capability_text(renamed->capability),
                                    renamed->capability),
                .notes = {fmt::format("after CUDA {}, {} is compute capability {}", having.back().text(),
                                      renamed->label, capability_text(renamed->capability))}};
    }
    return {.hint = fmt::format("keep {} in a CUDA {} core", arch.dotted(), having.back().part(0)),
            .notes = {fmt::format("nvcc {} builds for compute capability {} and later", release,
                                  capability_text(oldest_capability(cuda.toolkit)))}};
}

}  // namespace

ArchList read_archs(const CoreContext& context, const YamlNode* node, const Cuda& cuda) {
    Reader& reader = context.reader;
    const Recipe& recipe = context.recipe;
    const auto locate = [&](const std::string& word) {
        return node != nullptr ? place_of(*node, word) : context.core.name().location();
    };
    ParsedArchs parsed;
    try {
        parsed =
            parse_archs(node != nullptr ? list_text(*node, reader) : cuda.toolkit.recommended, cuda.toolkit);
    } catch (const BadArchs& error) {
        reader.complain(locate(error.word), error.what(), error.hint);
        return {};
    }
    for (const auto& [stage, targets] : parsed.list.stages) {
        for (const Target& target : targets) {
            const Arch lacking =
                std::ranges::contains(cuda.toolkit.archs, target.arch.text()) ? stage : target.arch;
            if (std::ranges::contains(cuda.toolkit.archs, lacking.text())) continue;
            Problem problem = lacking_target(lacking, cuda, recipe.tables);
            problem.message = fmt::format("{} cannot target {}", context.core.tag(),
                                          lacking == target.arch ? target.text() : "compute_" + stage.text());
            reader.add(locate(parsed.spelling.at(target)), std::move(problem));
            if (lacking == stage) break;
        }
    }
    const std::vector<Target> targets = shipped_targets(parsed.list);
    for (const Denial& denial : recipe.denials) {
        if (!std::ranges::contains(targets, denial.target) || denial.cuda.holds_for(cuda.version) != true)
            continue;
        const auto spelling = parsed.spelling.find(denial.target);
        reader.complain(
            locate(spelling != parsed.spelling.end() ? spelling->second : ""),
            fmt::format("{}: {}", context.core.tag(), denial_message(denial, targets, recipe.tables)),
            fmt::format("remove {} from the core's `archs`", denial.target.arch.dotted()));
    }
    return parsed.list;
}

}  // namespace relctl
