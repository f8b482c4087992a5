#include <fmt/format.h>

#include "base/lists.hpp"
#include "rules/checks.hpp"
#include "trial/probe.hpp"
#include "trial/steps.hpp"

namespace relctl {
namespace {

// Those that did not load here either, and builds for a later processor, among which a package picks by
// itself.
Strings parts_to_skip(const TrialResult& result) {
    Strings skipped;
    for (const auto& [part, load] : result.loads) {
        const bool is_for_later =
            part.contains(".so") &&
            matches_any({"*avx*", "*fma*", "*sse[34]*", "*[-_]v[234]*", "*sve*"}, lower(part));
        if (load.system.empty() || is_for_later) skipped.push_back(part);
    }
    return skipped;
}

}  // namespace

std::string remedy_for_instructions(const Candidate& candidate) {
    return "compile without -march=native, or choose the code at run time; to require a newer processor, " +
           std::string(candidate.expected.has_recipe ? "set `support.cpu` in the recipe" : "pass --cpu");
}

const Processor* try_on_oldest(const std::vector<Processor>& processors, const Candidate& candidate,
                               Installation& installation, TrialResult& result) {
    const auto report = [&](const LoadFailure& failure, const Processor& processor) {
        result.findings.error(rule::isa_level, failure.target,
                              fmt::format("{} {} on {}: {}", failure.target,
                                          failure.is_illegal_instruction ? "crashes" : "fails",
                                          processor.title(), split_once(failure.message, "\n").first),
                              remedy_for_instructions(candidate));
    };
    // Only a later processor shows whether such a failure is the processor's doing, or the emulator's.
    std::optional<std::pair<LoadFailure, const Processor*>> doubtful;
    std::optional<std::string> demanding;
    const Processor* working = nullptr;
    for (const Processor& processor : processors) {
        const std::vector<LoadFailure> failures =
            probe_on(processor, candidate, installation, parts_to_skip(result)).failures;
        if (failures.empty()) {
            working = &processor;
            break;
        }
        const LoadFailure* own = find_first(failures, [](const LoadFailure& each) {
            return each.is_illegal_instruction && each.dependency.empty();
        });
        if (own != nullptr) {
            report(*own, processor);
            return nullptr;
        }
        // The wheel's own code can still be tried, on the oldest that its dependencies allow.
        const LoadFailure* foreign =
            find_first(failures, [](const LoadFailure& each) { return !each.dependency.empty(); });
        if (foreign != nullptr && !demanding) demanding = foreign->dependency;
        if (foreign == nullptr && !doubtful) doubtful = {failures[0], &processor};
    }
    if (doubtful && working == nullptr) {
        throw Error(Problem{.exit = Exit::host,
                            .message = fmt::format("{} fails under qemu: {}", doubtful->first.target,
                                                   doubtful->first.message),
                            .output = doubtful->first.output});
    }
    if (doubtful) report(doubtful->first, *doubtful->second);
    if (demanding) {
        result.findings.unproven.push_back(
            {"that it imports on " + processors[0].title(), *demanding + " itself needs a newer processor"});
    }
    if (working != nullptr) result.tried.back().steps.push_back("again on " + working->title());
    return working;
}

}  // namespace relctl
