#pragma once

#include <set>

#include "formats/elf/move_sections.hpp"
#include "formats/fatbin/registered.hpp"
#include "merge/files.hpp"
#include "merge/linking.hpp"

namespace relctl {

// Stores GPU code once. Code that several libraries have moves to a library of its own, one for each set of
// users, which holds nothing else. So the usual wheel has one for each module and CUDA.
class KernelLibraries {
public:
    // Reads the libraries that have kernels, and adds those that it needs to `linking`.
    KernelLibraries(const std::vector<MergedFile>& files, const std::vector<BuildDraft>& builds,
                    Linking& linking);

    [[nodiscard]] Strings names() const;
    [[nodiscard]] Strings needed_by(const FileCopy& copy) const;

    // Once they are linked: that copy without its GPU code. It must need them already.
    [[nodiscard]] Buffer without_kernels(const FileCopy& copy, Buffer content) const;

    // The code that differs between builds for one CUDA, and that which could not be moved.
    [[nodiscard]] const std::vector<BuildDifference>& differences() const { return differences_; }

private:
    struct Container {
        std::string digest;
        std::uint64_t size = 0;
        Linkage linkage = Linkage::whole;
        std::uint64_t offset = 0;  // In its section of the new library.
    };

    // What moves together: one source file's container, or a device link with all of its inputs.
    struct Piece {
        std::vector<Container> containers;
        std::set<std::size_t> users;
        std::string library;

        [[nodiscard]] std::uint64_t size() const;
    };

    struct User {
        const FileCopy* copy = nullptr;
        std::string title;
        std::string cuda;
        std::map<std::size_t, std::vector<std::vector<std::uint64_t>>>
            addresses;  // By piece, each time it has it.
        bool is_moved = false;
    };

    void read(const MergedFile& file, const std::vector<BuildDraft>& builds);
    void add_piece(User& user, const std::vector<RegisteredContainer>& containers);
    void choose_users();
    void add_library(const std::vector<std::size_t>& pieces, Linking& linking);
    void list_differences();
    [[nodiscard]] std::string source_of(const Piece& piece) const;

    fs::path folder_;
    std::vector<User> users_;
    std::vector<Piece> pieces_;
    std::map<std::string, std::size_t> pieces_by_digest_;
    std::vector<BuildDifference> differences_;
};

}  // namespace relctl
