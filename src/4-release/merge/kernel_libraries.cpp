#include "merge/kernel_libraries.hpp"

#include <fmt/format.h>
#include <ranges>

#include "base/demangle.hpp"
#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "formats/elf/references.hpp"

namespace relctl {
namespace {

constexpr std::uint64_t container_alignment = 8;

const char* section_for(Linkage linkage) {
    return linkage == Linkage::relocatable ? relocatable_section : whole_section;
}

// It is also the name of a symbol.
std::string library_name(const std::string& user, const std::string& digest) {
    std::string stem = split_once(base_name(user), ".").first;
    std::ranges::replace_if(stem, [](char each) { return !is_word({&each, 1}); }, '_');
    return fmt::format("{}{}_kernels_{}.so", stem.starts_with("lib") ? "" : "lib", stem,
                       digest.substr(0, 16));
}

std::uint64_t exported_address(const ElfLayout& library, const std::string& symbol) {
    for (const ExportedSymbol& each : exported_symbols(library)) {
        if (each.name == symbol) return each.address;
    }
    throw Malformed(symbol + " lacks its symbol");
}

}  // namespace

std::uint64_t KernelLibraries::Piece::size() const {
    return std::ranges::fold_left(containers | std::views::transform(&Container::size), std::uint64_t{0},
                                  std::plus());
}

KernelLibraries::KernelLibraries(const std::vector<MergedFile>& files, const std::vector<BuildDraft>& builds,
                                 Linking& linking)
    : folder_(linking.folder()) {
    for (const MergedFile& file : files) read(file, builds);
    list_differences();
    choose_users();
    std::map<std::set<std::size_t>, std::vector<std::size_t>> by_users;
    for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
        if (!pieces_[piece].users.empty()) by_users[pieces_[piece].users].push_back(piece);
    }
    for (const auto& [users, pieces] : by_users) add_library(pieces, linking);
}

void KernelLibraries::read(const MergedFile& file, const std::vector<BuildDraft>& builds) {
    std::string obstacle;
    std::vector<std::uint64_t> kept;
    for (const FileCopy& copy : file.copies) {
        if (copy.is_twin || !copy.is_library() || !copy.facts.has_cuda_kernels()) continue;
        const BuildDraft& build = builds[copy.builds[0]];
        const Buffer content = build.draft.content(copy.facts.name);
        std::vector<RegisteredContainer> linked;
        try {
            if (installed_path(copy.stored).starts_with('/')) throw Malformed("it is outside site-packages");
            linked = movable_containers(read_elf_layout(content));
        } catch (const Malformed& error) {
            obstacle = error.what();
            kept.push_back(copy.facts.elf->gpu.bytes());
            continue;
        }
        User& user = users_.emplace_back(User{.copy = &copy, .title = file.title, .cuda = build.entry.cuda});
        for (const RegisteredContainer& each : std::exchange(linked, {})) {
            if (each.linkage == Linkage::whole) {
                add_piece(user, {each});
            } else {
                linked.push_back(each);
            }
        }
        if (!linked.empty()) add_piece(user, linked);
    }
    if (kept.size() < 2) return;
    differences_.push_back(
        difference_of(fmt::format("the GPU code of {}, as {}", file.title, obstacle), kept));
}

void KernelLibraries::add_piece(User& user, const std::vector<RegisteredContainer>& containers) {
    Piece piece;
    std::string identity;
    for (const RegisteredContainer& each : containers) {
        const Container& added =
            piece.containers.emplace_back(sha256(each.bytes), each.bytes.size(), each.linkage);
        identity += added.digest + std::to_string(std::to_underlying(each.linkage));
        if (!fs::exists(folder_ / added.digest)) write_file(folder_ / added.digest, each.bytes);
    }
    const auto [place, is_new] = pieces_by_digest_.emplace(identity, pieces_.size());
    if (is_new) pieces_.push_back(std::move(piece));
    pieces_[place->second].users.insert(users_.size() - 1);
    user.addresses[place->second].push_back(map_each(containers, std::mem_fn(&RegisteredContainer::address)));
}

// Unrelated libraries may have an empty container in common, which is not worth an edit.
void KernelLibraries::choose_users() {
    for (User& user : users_) {
        std::uint64_t all = 0;
        std::uint64_t shared = 0;
        for (const auto& [piece, addresses] : user.addresses) {
            all += pieces_[piece].size();
            shared += pieces_[piece].users.size() > 1 ? pieces_[piece].size() : 0;
        }
        user.is_moved = shared * 100 > all;
    }
    for (Piece& piece : pieces_)
        std::erase_if(piece.users, [&](std::size_t user) { return !users_[user].is_moved; });
}

// It has the sections and the wrappers of a device link as its users had them, so that cuobjdump and relctl
// read it as they would those. It registers nothing.
void KernelLibraries::add_library(const std::vector<std::size_t>& pieces, Linking& linking) {
    std::string text;
    std::map<std::string, std::uint64_t> sizes;  // By section.
    for (const std::size_t piece : pieces) {
        for (Container& each : pieces_[piece].containers) {
            std::uint64_t& size = sizes[section_for(each.linkage)];
            each.offset = (size + container_alignment - 1) / container_alignment * container_alignment;
            size = each.offset + each.size;
            text += fmt::format(".section {}, \"a\"\n.balign {}\n1: .incbin \"{}\"\n",
                                section_for(each.linkage), container_alignment, each.digest);
            if (each.linkage != Linkage::linked) continue;
            text += fmt::format(".section {}, \"aw\"\n.balign 8\n.long {}, {}\n.quad 1b, 0\n",
                                wrapper_section, wrapper_magic, linked_wrapper_version);
        }
    }
    const std::string name = library_name(users_[*pieces_[pieces[0]].users.begin()].title, sha256(text));
    for (const std::size_t piece : pieces) pieces_[piece].library = name;
    const std::string start = fmt::format(
        ".section {0}, \"a\"\n.balign {1}\n.globl {2}\n.type {2}, %object\n.size {2}, {3}\n{2}:\n",
        whole_section, container_alignment, name, sizes[whole_section]);
    linking.add(name, ".s", start + text, {"-nostdlib", "-Wl,-soname," + name});
}

std::string KernelLibraries::source_of(const Piece& piece) const {
    if (piece.containers[0].linkage != Linkage::whole) return "its device link";
    const MappedFile file(folder_ / piece.containers[0].digest);
    if (std::string source = source_of_container(file.bytes()); !source.empty()) return base_name(source);
    for (const FatContainer& container : read_containers(file.bytes())) {
        const FatEntry* entry = find_first(container.entries, is_readable);
        Strings kernels = map_each(entry != nullptr ? read_entry(*entry).kernels : std::vector<Kernel>(),
                                   [](const Kernel& kernel) { return demangle(kernel.name); });
        for (std::string& kernel : kernels)
            kernel.resize(std::min(kernel.size(), kernel.find_first_of("<(", 1)));
        if (!kernels.empty())
            return "the file that has " + replace_all(std::ranges::min(kernels), "void ", "");
    }
    return "a file with no kernel";
}

void KernelLibraries::list_differences() {
    std::map<std::pair<std::string, std::string>, std::set<std::size_t>> families;
    for (std::size_t user = 0; user < users_.size(); ++user)
        families[{users_[user].title, users_[user].cuda}].insert(user);
    for (const auto& [family, users] : families) {
        std::map<std::string, std::vector<std::uint64_t>> sizes;  // By source.
        for (const Piece& piece : pieces_) {
            const auto has_it = [&](std::size_t user) { return piece.users.contains(user); };
            if (std::ranges::any_of(users, has_it) && !std::ranges::all_of(users, has_it))
                sizes[source_of(piece)].push_back(piece.size());
        }
        for (const auto& [source, copies] : sizes) {
            if (copies.size() < 2) continue;
            differences_.push_back(difference_of(
                fmt::format("the CUDA {} code of {}, in {}", family.second, source, family.first), copies));
        }
    }
}

Strings KernelLibraries::names() const {
    Strings names = map_each(pieces_, std::mem_fn(&Piece::library));
    std::erase(names, "");
    sort_unique(names);
    return names;
}

Strings KernelLibraries::needed_by(const FileCopy& copy) const {
    const auto user = std::ranges::find(users_, &copy, &User::copy);
    if (user == users_.end() || !user->is_moved) return {};
    Strings names = map_each(user->addresses, [&](const auto& each) { return pieces_[each.first].library; });
    sort_unique(names);
    return names;
}

Buffer KernelLibraries::without_kernels(const FileCopy& copy, Buffer content) const {
    const ElfLayout own = read_elf_layout(content);
    const auto bytes_at = [](const ElfLayout& layout, std::uint64_t address, std::uint64_t size) {
        const ElfSegment* segment = layout.segment_at(address);
        if (segment == nullptr) throw Malformed("a container lies in no loaded segment");
        return ByteReader(segment->content, "a segment").slice(address - segment->address, size);
    };
    std::map<std::uint64_t, ImportedData> imports;
    for (const auto& [index, occurrences] : std::ranges::find(users_, &copy, &User::copy)->addresses) {
        const Piece& piece = pieces_[index];
        const MappedFile file(folder_ / piece.library);
        const ElfLayout library = read_elf_layout(file.bytes());
        const std::uint64_t symbol = exported_address(library, piece.library);
        for (const std::vector<std::uint64_t>& addresses : occurrences) {
            for (const auto& [container, address] : std::views::zip(piece.containers, addresses)) {
                const std::uint64_t there =
                    library.section(section_for(container.linkage))->address + container.offset;
                // No trial without a GPU would notice a pointer to the wrong bytes.
                if (!std::ranges::equal(bytes_at(own, address, container.size),
                                        bytes_at(library, there, container.size)))
                    throw Malformed(piece.library + " does not hold its GPU code where it should");
                imports[address] = {.library = piece.library,
                                    .offset = static_cast<std::int64_t>(there - symbol)};
            }
        }
    }
    return move_sections_out(std::move(content), {whole_section, relocatable_section}, imports);
}

}  // namespace relctl
