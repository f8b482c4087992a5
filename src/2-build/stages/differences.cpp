#include "stages/differences.hpp"

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"

namespace relctl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageTraits, flags, files, device_code)

namespace {

// With the usual order of cells, one of these has the same Python or the same torch.
constexpr std::size_t most_cores_remembered = 4;

// Those that both have. The shortest path comes first, as it is most often the best known.
Strings differing_files(const FileHashes& ours, const FileHashes& theirs) {
    Strings paths;
    for (const auto& [path, hash] : ours) {
        const auto other = theirs.find(path);
        if (!path.empty() && other != theirs.end() && other->second != hash) paths.push_back(path);
    }
    std::ranges::stable_sort(paths, {}, &std::string::size);
    return paths;
}

std::string file_named(const FileHashes& files, const std::string& name) {
    const auto* file = find_first(files, [&](const auto& each) { return each.first.ends_with("/" + name); });
    return file != nullptr ? file->first : "";
}

// As it is included.
std::string header_name(const std::string& path) {
    const std::size_t folder = path.rfind("/include/");
    return folder == std::string::npos ? path : path.substr(folder + 9);
}

std::optional<std::string> differing_flag(const Strings& ours, const Strings& theirs) {
    for (const auto& [one, other] : {std::pair(&ours, &theirs), std::pair(&theirs, &ours)}) {
        for (const std::string& flag : *one) {
            if (!std::ranges::contains(*other, flag)) return flag;
        }
    }
    return std::nullopt;
}

Strings dialects_in(Strings flags) {
    std::erase_if(flags, [](const std::string& flag) { return !flag.starts_with("-std="); });
    return flags;
}

std::size_t distance_between(const StageTraits& ours, const StageTraits& theirs) {
    return static_cast<std::size_t>(
               std::ranges::count_if(ours.files,
                                     [&](const auto& file) {
                                         const auto other = theirs.files.find(file.first);
                                         return other == theirs.files.end() || other->second != file.second;
                                     })) +
           (ours.flags != theirs.flags ? 1 : 0);
}

}  // namespace

void add_traits(std::optional<StageTraits>& traits, const ToolCommand& command, const StageInputs& inputs) {
    if (!traits) traits.emplace();
    for (const std::string& word : split(replace_all(command.key, " -D ", " -D"))) {
        if (word.starts_with('-') || word.starts_with("'-")) traits->flags.emplace_back(trim(word, "'"));
    }
    for (const auto& [question, answer] : inputs.answers) {
        if (question.first == StageInputs::Question::content && answer.size() > 1)
            traits->files[question.second] = answer.substr(0, 8);
    }
}

std::string Difference::name() const {
    static const Strings names = split(
        "compiler source python-header kernel-header kernel-macro attribute header line-info relocatable "
        "flag");
    return names.at(std::to_underlying(kind));
}

std::optional<Difference> difference_between(const StageTraits& ours, const StageTraits& theirs,
                                             const PathTest& is_source) {
    using enum Difference::Kind;
    const Strings files = differing_files(ours.files, theirs.files);
    const auto first = [&](const Strings& patterns) {
        return find_first(files, [&](const std::string& path) { return matches_any(patterns, path); });
    };
    if (const std::string* path = first({"*/cc1", "*/cc1plus", "*/cuda_runtime_api.h"}))
        return Difference{compiler, path->ends_with(".h") ? "CUDA toolkit" : "compiler"};
    if (const std::string* path = find_first(files, std::cref(is_source))) return Difference{source, *path};
    if (!ours.hidden_attribute.empty() && !files.empty()) return Difference{attribute, ours.hidden_attribute};
    const Strings reached = differing_files(ours.device_code, theirs.device_code);
    // The standard library's code goes by the dialect, and torch chooses one unless the project does.
    if (const auto dialect = differing_flag(dialects_in(ours.flags), dialects_in(theirs.flags));
        dialect && !reached.empty())
        return Difference{flag, *dialect};
    if (const auto path = std::ranges::find_if_not(reached, is_source); path != reached.end())
        return Difference{kernel_header, header_name(*path)};
    // A change in a header's macro or constant shows in the file that uses it.
    if (const std::string* path = first({"*.h", "*.hpp", "*.cuh"}))
        return Difference{reached.empty() ? header : kernel_macro, header_name(*path)};
    if (file_named(ours.files, "Python.h") != file_named(theirs.files, "Python.h")) {
        const bool is_indirect = !file_named(ours.files, "torch/extension.h").empty();
        return Difference{python_header, is_indirect ? "torch/extension.h" : "Python.h"};
    }
    if (const std::optional<std::string> word = differing_flag(ours.flags, theirs.flags))
        return word->contains("-frandom-seed=") ? Difference{relocatable, "-rdc"} : Difference{flag, *word};
    return files.empty() ? std::nullopt : std::optional(Difference{header, header_name(files[0])});
}

std::optional<StageTraits> StageHistory::exchange(const std::string& core, const StageName& name,
                                                  const StageTraits& traits, const PathTest& is_source) {
    const CacheEntry entry(Section::history, sha256("traits " + project_ + "\n" + name.text()));
    const std::scoped_lock lock(mutex_);
    Json records = Json::array({{{"core", core}, {"run", run_}, {"traits", traits}}});
    std::optional<StageTraits> nearest;
    for (const Json& record : load_checked(entry.path())) {
        if (record.at("core") == core) continue;
        if (records.size() < most_cores_remembered) records.push_back(record);
        if (!may_read_ && record.at("run") != run_) continue;
        auto other = record.at("traits").get<StageTraits>();
        // After an edit, what another core did in an earlier run explains nothing.
        if (record.at("run") != run_ &&
            std::ranges::any_of(differing_files(traits.files, other.files), is_source))
            continue;
        if (!nearest || distance_between(traits, other) < distance_between(traits, *nearest))
            nearest = std::move(other);
    }
    save_checked(entry.claim(), records);
    return nearest;
}

}  // namespace relctl
