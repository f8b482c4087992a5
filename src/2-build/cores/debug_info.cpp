#include "cores/debug_info.hpp"

#include <elf.h>
#include <fmt/format.h>
#include <fstream>

#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/lists.hpp"
#include "cache/results.hpp"
#include "formats/elf/layout.hpp"
#include "vendor/patch.hpp"

namespace relctl {
namespace {

constexpr const char* build_id_section = ".note.gnu.build-id";
constexpr std::size_t note_header_size = 16;

// Its offset in the file, and its size.
std::optional<std::pair<std::size_t, std::size_t>> place_of_build_id(const fs::path& file) {
    const MappedFile content(file);
    const ElfLayout layout = read_elf_layout(content.bytes());
    const ElfSection* note = layout.section(build_id_section);
    if (note == nullptr || note->content.size() <= note_header_size) return std::nullopt;
    return std::pair(
        static_cast<std::size_t>(note->content.data() - content.bytes().data()) + note_header_size,
        std::min<std::size_t>(note->content.size() - note_header_size, 32));
}

void write_build_id(const fs::path& file, const std::string& hex) {
    const auto [offset, size] = place_of_build_id(file).value();
    std::fstream stream(file.string(), std::ios::in | std::ios::out | std::ios::binary);
    stream.seekp(static_cast<std::streamoff>(offset));
    for (std::size_t index = 0; index < size; ++index)
        stream.put(static_cast<char>(std::stoi(hex.substr(2 * index, 2), nullptr, 16)));
    if (!stream.flush()) fail_on_file("write", file, errno);
}

// objcopy would drop data that was appended to a file, and has damaged files that patchelf extended.
bool is_as_linked(Bytes file) {
    const ByteReader header(file, "an ELF header");
    return header.u64(offsetof(Elf64_Ehdr, e_shoff)) +
               (header.u16(offsetof(Elf64_Ehdr, e_shnum)) * sizeof(Elf64_Shdr)) ==
           file.size();
}

bool needs_work(const fs::path& file, const BuildSpec& core) try {
    const MappedFile content(file);
    if (!has_elf_magic(content.bytes())) return false;
    const ElfLayout layout = read_elf_layout(content.bytes());
    if (layout.segment(PT_LOAD) == nullptr || machine_name(layout.header) != core.machine() ||
        !is_as_linked(content.bytes()))
        return false;
    const bool has_symbols = layout.section(".symtab") != nullptr || layout.section(".debug_info") != nullptr;
    return layout.section(build_id_section) == nullptr || (has_symbols && core.environment.debug != "keep");
} catch (const Malformed&) {
    return false;  // The gate reports it.
}

fs::path with_suffix(fs::path file, const char* suffix) { return file += suffix; }

// What containers/debug-info.sh makes of one binary.
struct SplitBinary {
    std::string name;
    fs::path copy;
    std::string key;
    Json made;  // The id, and the hashes of the two files.

    bool restore() {
        return ResultSet(key).find([&](const fs::path&, const Json& stored) {
            made = stored;
            return std::ranges::all_of(std::array{".shipped", ".debug"}, [&](const char* suffix) {
                return !made.contains(suffix) || restore_blob(made[suffix], with_suffix(copy, suffix));
            });
        });
    }

    void finish() {
        made = Json::object();
        const fs::path shipped = with_suffix(copy, ".shipped");
        if (!fs::exists(shipped) ||
            code_fingerprint(MappedFile(shipped).bytes()) != code_fingerprint(MappedFile(copy).bytes()))
            return;
        const std::optional<std::string> id = stamp_build_id(shipped);
        if (!id) return;
        made["id"] = *id;
        for (const char* suffix : {".shipped", ".debug"}) {
            const fs::path file = with_suffix(copy, suffix);
            if (!fs::exists(file)) continue;
            write_build_id(file, *id);
            store_blob(made[suffix] = sha256_of_file(file), file);
        }
        ResultSet(key).add("split", made);
    }
};

}  // namespace

std::optional<std::string> stamp_build_id(const fs::path& file) {
    const auto place = place_of_build_id(file);
    if (!place) return std::nullopt;
    write_build_id(file, std::string(2 * place->second, '0'));
    std::string id = sha256_of_file(file).substr(0, 2 * place->second);
    write_build_id(file, id);
    return id;
}

void split_debug_info(BuildOutput& built, const Sandbox& sandbox) {
    const BuildSpec& core = sandbox.core();
    const std::string mode = core.environment.debug == "keep" ? "keep" : "split";
    const std::string script(embedded_files().at("containers/debug-info.sh"));
    std::vector<SplitBinary> binaries;
    Job job = sandbox.job();
    for (const auto& [name, file] : built.files) {
        if (!needs_work(file, core)) continue;
        const std::string digest = sha256_of_file(file);
        // It is someone else's, and was only copied.
        if (std::ranges::contains(built.inputs.files, digest, &FileHashes::value_type::second)) continue;
        const std::string copy = fmt::format("debug/{}", binaries.size());
        SplitBinary& binary = binaries.emplace_back(
            name, sandbox.scratch() / copy,
            digest_of({script, mode, sandbox.image().identity, sandbox.tools().digest, digest}));
        if (sandbox.uses_cache() && binary.restore()) continue;
        binary.made = nullptr;
        copy_contents(file, binary.copy);
        job.arguments.push_back(sandbox.scratch_in_job() + "/" + copy);
    }
    if (!job.arguments.empty()) {
        job.arguments = joined({"/bin/sh", "-c", script, "debug-info", mode}, job.arguments);
        job.environment["TMPDIR"] = sandbox.scratch_in_job();
        const Outcome outcome = sandbox.engine().run(job);
        if (!outcome.ok() || outcome.output.contains("No space left")) {
            throw Error(Exit::host, core.id + ": its debug information could not be split off",
                        "check the free disk space, or set `debug: keep`", last_lines(outcome.output, 5));
        }
    }
    for (SplitBinary& binary : binaries) {
        if (binary.made.is_null()) binary.finish();
        if (binary.made.empty()) continue;
        fs::path& file = built.files.at(binary.name);
        const fs::path shipped = with_suffix(binary.copy, ".shipped");
        fs::permissions(shipped, fs::status(file).permissions());
        file = shipped;
        if (core.environment.splits_debug_info() && binary.made.contains(".debug"))
            built.attachments[fmt::format("{}/{}.debug", debug_folder, binary.made.value("id", ""))] =
                with_suffix(binary.copy, ".debug");
    }
}

}  // namespace relctl
