#pragma once

#include "base/bytes.hpp"
#include "base/version.hpp"
#include "gpu/loading.hpp"

namespace relctl {

// NVIDIA does not document this format. docs/gpus.md records what is known of it.

enum class Compression : std::uint8_t { none, lz4, zstd, opaque };

struct FatEntry {
    std::optional<Code> code;  // Nothing for a kind of entry that is not known.
    std::uint16_t kind = 0;
    Compression compression = Compression::none;
    std::uint64_t stored_size = 0;  // With its header and padding.
    std::uint64_t unpacked_size = 0;
    Bytes payload;
    // Where several share one payload: its offset and size in that, once unpacked.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> part;
};

struct FatContainer {
    std::uint64_t offset = 0;  // Within its section.
    std::vector<FatEntry> entries;
};

struct Kernel {
    std::string name;
    std::uint64_t size = 0;
    std::string digest;  // Of its code, when asked for.
    Body body = Body::unread;
};

struct EntryContents {
    std::vector<Kernel> kernels;
    Version compiler;
};

// Reads the headers only. All of these throw Malformed.
std::vector<FatContainer> read_containers(Bytes section);
std::vector<Bytes> split_containers(Bytes section);  // With those that are empty.

// The file that one of those was compiled from. nvcc records it only with line information or -rdc.
std::string source_of_container(Bytes container);

// Refuses a binary's containers if unpacking them all would be out of proportion to their size.
void require_affordable(const std::vector<const FatContainer*>& containers);

// These throw PastLimit. The first is for one piece of code, and the second for any sum of them.
void require_unpackable_code(std::uint64_t stored, std::uint64_t unpacked);
void require_plausible_code_ratio(std::uint64_t stored, std::uint64_t unpacked, std::uint64_t always_allowed);

bool is_readable(const FatEntry& entry);
Buffer unpack_entry(const FatEntry& entry);
EntryContents read_entry(const FatEntry& entry, bool with_digests = false);

EntryContents read_cubin(Bytes cubin, bool with_digests);
EntryContents read_ptx(std::string_view ptx, bool with_digests);

}  // namespace relctl
