#include "stages/stage_text.hpp"

#include "base/hash.hpp"
#include "compilers/preprocessed.hpp"
#include "compilers/python_text.hpp"

namespace relctl {
namespace {

constexpr const char* whole_text = "text";
constexpr const char* without_python = "text without Python";

}  // namespace

StageText::StageText(const Tool& main, bool may_leave_out_python, ToolRunner& tools, const JobFiles& files)
    : stage_(main.stage), may_leave_out_python_(may_leave_out_python), tools_(tools), files_(files) {
    if (!stage_.preprocessor) return;
    preprocessor_.emplace(Tool{.stage = stage_,
                               .command = *stage_.preprocessor,
                               .name = main.name,
                               .chain_seconds = main.chain_seconds,
                               .report = main.report,
                               .cost = main.cost,
                               .digested = stage_.preprocessed,
                               .finish = std::bind_front(&StageText::add_digests, this)});
}

bool StageText::find() {
    if (!preprocessor_) return true;
    const std::string key = tools_.key_of(*preprocessor_, "");
    return take(tools_.find_or_run(*preprocessor_, key, [&] { return tools_.execute(*preprocessor_, key); }));
}

bool StageText::make() {
    return !preprocessor_ || fs::exists(files_.intermediates / stage_.preprocessed) ||
           take(tools_.execute(*preprocessor_, ""));
}

std::string StageText::hash() const {
    const FileHashes& digests = result_.digests;
    if (may_leave_out_python_ && digests.contains(without_python)) return digests.at(without_python);
    return preprocessor_ ? digests.at(whole_text) : "";
}

void StageText::add_digests(StageResult& result) const {
    const MappedFile file(files_.intermediates / stage_.preprocessed);
    const std::string_view text = as_text(file.bytes());
    result.digests[whole_text] = sha256(text);
    result.markers = entering_markers(text);
    const bool has_python = std::ranges::any_of(
        result.markers, [](const std::string& marker) { return marker.contains("/Python.h\""); });
    if (auto rest = has_python && stage_.ptx ? text_without_python(text) : std::nullopt) {
        for (const std::string& header : rest->bindings) rest->hash += files_.look_at(header).content.hash;
        result.digests[without_python] = sha256(rest->hash);
    }
}

bool StageText::take(std::optional<StageResult> result) {
    if (!result) return false;
    result_ = std::move(*result);
    tools_.keep_messages(preprocessor_.value(), result_);
    return true;
}

}  // namespace relctl
