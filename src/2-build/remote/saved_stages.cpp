// The file is a line with its format, and then a gzipped tar. That has records/HASH, each a StageRecord, and
// then their outputs as stored/HASH. Each is named by the SHA-256 of its content.

#include "remote/saved_stages.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "base/quantity.hpp"
#include "cache/results.hpp"
#include "cache/work_folder.hpp"
#include "formats/tar/tar.hpp"
#include "sources/marks.hpp"

namespace relctl {
namespace {

constexpr std::uint64_t saved_stages_format = 1;
constexpr std::uint64_t largest_saved_member = 2 * gibibyte;

Buffer content_of(const TarEntry& entry, const TarData& data) {
    if (entry.sparse || entry.size > largest_saved_member) throw Malformed("a member has an impossible size");
    Buffer content;
    std::array<std::uint8_t, 1 << 16> room;
    for (std::size_t count = 0; (count = data(room)) != 0;)
        content.insert(content.end(), room.begin(), room.begin() + count);
    if (sha256(content) != base_name(entry.name)) throw Malformed("a member is damaged");
    return content;
}

std::vector<fs::path> files_at(const fs::path& path) {
    if (fs::is_directory(path))
        return map_each(list_files(path), [&](const std::string& name) { return path / name; });
    if (fs::exists(path)) return {path};
    say(fmt::format("there are no saved stages at {}", path.string()));
    return {};
}

}  // namespace

void read_saved_stages(Bytes file, const std::function<void(const StageRecord&)>& take_record,
                       const std::function<void(const std::string& hash, Bytes content)>& take_output) {
    const std::string line = split_once(as_text(file).substr(0, 64), "\n").first;
    if (!line.starts_with(saved_stages_mark)) throw Malformed("it is not a file of saved stages");
    if (line.size() == file.size()) throw Malformed("it is cut short");
    if (parse_unsigned(line.substr(saved_stages_mark.size())) != saved_stages_format)
        throw Malformed("it has a format that this relctl does not read: upgrade relctl");
    read_tar(file.subspan(line.size() + 1), [&](const TarEntry& entry, const TarData& data) {
        if (entry.kind != TarEntry::Kind::file) return;
        const Buffer content = content_of(entry, data);
        if (entry.name.starts_with("records/")) {
            take_record(StageRecord::parse(as_text(content)));
        } else {
            take_output(base_name(entry.name), content);
        }
    });
}

std::set<ResultName> load_stages(const Strings& paths, Store& cache) {
    std::set<ResultName> loaded;
    std::size_t whole_files = 0;
    const auto take_record = [&](const StageRecord& record) {
        cache.save(record.key, record.result, {});
        loaded.insert(ResultName::of(record.key, record.result));
    };
    const auto take_output = [](const std::string& hash, Bytes content) { store_blob(hash, content); };
    for (const std::string& path : paths) {
        for (const fs::path& file : files_at(path)) {
            try {
                read_saved_stages(MappedFile(file).bytes(), take_record, take_output);
                ++whole_files;
            } catch (const std::runtime_error& error) {
                throw_if_interrupted();
                warn(fmt::format("{}: {}; what it lacks will be compiled", file.string(), error.what()));
            }
        }
    }
    if (whole_files > 0) say("loaded " + counted(whole_files, "file") + " of saved stages");
    return loaded;
}

void require_room_for_stages(const fs::path& file) {
    const bool is_empty_file = fs::is_regular_file(file) && fs::is_empty(file);
    if (fs::exists(file) && !is_empty_file && !is_saved_stages(file)) {
        throw Error(Exit::usage, file.string() + " exists, and is not a file of saved stages",
                    "give --save-stages the name of a new file");
    }
    const AtomicFile trial(file);
}

std::size_t save_stages(const fs::path& file, const std::set<ResultName>& results, Store& store) {
    const WorkFolder work("saving");
    const fs::path tree = work.path() / "tree";
    fs::create_directories(tree);
    const auto fetch = [&](const auto& output) {
        const fs::path copy = tree / "stored" / output.second;
        return fs::exists(copy) || store.fetch(output.second, copy);
    };
    std::size_t count = 0;
    for (const ResultName& name : results) {
        throw_if_interrupted();
        const std::optional<StageResult> result = store.find(name.key, [&](const StageResult& each) {
            return ResultName::of(name.key, each) == name && std::ranges::all_of(each.outputs, fetch);
        });
        if (!result) continue;
        const std::string bytes = StageRecord{name.key, *result}.bytes();
        write_file(tree / "records" / sha256(bytes), bytes);
        ++count;
    }
    const fs::path archive = work.path() / "stages.tar.gz";
    write_tar(archive, {{.folder = tree}}, 0);
    AtomicFile saved(file);
    saved.write(as_bytes(fmt::format("{}{}\n", saved_stages_mark, saved_stages_format)));
    saved.write(MappedFile(archive).bytes());
    saved.commit();
    return count;
}

}  // namespace relctl
