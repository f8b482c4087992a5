#include <gtest/gtest.h>
#include <random>
#include <rapidcheck.h>

#include "base/process.hpp"
#include "formats/zip/deflate.hpp"
#include "formats/zip/entry.hpp"
#include "formats/zip/pieces.hpp"
#include "formats/zip/reader.hpp"
#include "formats/zip/writer.hpp"
#include "gpu/arch_list.hpp"
#include "gpu/arch_parser.hpp"

namespace relctl {
namespace {

ArchList any_arch_list() {
    ArchList list;
    for (const int number : {75, 80, 86, 90, 100, 120}) {
        const Arch arch{.number = number,
                        .suffix = number >= 90 ? *rc::gen::element(ArchSuffix::plain, ArchSuffix::exact)
                                               : ArchSuffix::plain};
        const bool shares = *rc::gen::inRange(0, 5) == 0 && !list.stages.empty();
        if (*rc::gen::arbitrary<bool>() || number == 75) {
            list.stages[shares ? Arch{.number = 75} : arch].insert({.arch = arch});
        }
        if (*rc::gen::inRange(0, 4) == 0) {
            list.stages[arch].insert(
                {.kind = *rc::gen::element(CodeKind::ptx, CodeKind::ptx, CodeKind::lto), .arch = arch});
        }
    }
    return list;
}

class Zipped {
public:
    explicit Zipped(const std::vector<Buffer>& contents) {
        std::vector<Buffer> streams;
        std::vector<ZipEntry> entries;
        entries.reserve(contents.size());
        for (const Buffer& content : contents) {
            entries.push_back({.name = "é/" + std::to_string(entries.size()),
                               .method = zip_deflated,
                               .crc = crc32_of(content),
                               .size = content.size(),
                               .packed = streams.emplace_back(deflate_bytes(content))});
        }
        AtomicFile file(path);
        write_zip(file, entries, 0);
        file.commit();
    }
    Zipped(const Zipped&) = delete;
    Zipped& operator=(const Zipped&) = delete;
    ~Zipped() { remove_tree(path); }

    fs::path path = fs::temp_directory_path() / ("relctl-" + random_suffix() + ".zip");
};

// Whether the archive reads, with no complaint, as something other than `content`.
bool passes_unnoticed(Bytes archive, const Buffer& content) {
    try {
        const ZipArchive zip = read_zip(archive);
        return zip.flaws.empty() &&
               (zip.entries.size() != 1 || zip.entries[0].name != "é/0" || unpack(zip.entries[0]) != content);
    } catch (const Malformed&) {
        return false;
    }
}

void expect_one_stream(const Buffer& content, int level) {
    DeflateThreads one(1);
    DeflateThreads many(5);
    const Deflated packed = deflate_in_pieces(content, level, many, [](Bytes) {});
    EXPECT_TRUE(packed.stream == deflate_in_pieces(content, level, one, [](Bytes) {}).stream);
    EXPECT_LT(packed.stream.size(), deflate_bytes(content, level).size() * 105 / 100);
    const ZipEntry entry{
        .method = zip_deflated, .crc = packed.crc, .size = content.size(), .packed = packed.stream};
    EXPECT_TRUE(unpack(entry) == content);
    EXPECT_NO_THROW(unpack_in_pieces(entry, [](Bytes) {}, [](Bytes) {}));
}

}  // namespace

TEST(Property, ArchDialectsRoundTrip) {
    EXPECT_TRUE(rc::check([] {
        const ArchList list = any_arch_list();
        for (const Dialect dialect : all_dialects) {
            const std::optional<std::string> text = format_archs(list, dialect);
            const bool holds = text ? parse_archs(*text, {}).list == list
                                    : dialect == Dialect::torch || dialect == Dialect::cmake;
            RC_ASSERT(holds);
        }
    }));
}

TEST(Property, AnotherReaderUnzipsWhatWeZip) {
    EXPECT_TRUE(rc::check([](const std::vector<Buffer>& contents) {
        std::string expected;
        for (const Buffer& content : contents) expected += as_text(content);
        const Zipped zipped(contents);
        const Outcome unzipped = run(
            {.arguments = {BSDTAR, "-xOf", zipped.path.string()}, .environment = {{"LC_ALL", "C.UTF-8"}}});
        RC_ASSERT(unzipped.ok());
        RC_ASSERT(unzipped.output == expected);
    }));
}

TEST(Property, PiecesJoinIntoOneStreamOnAnyThreads) {
    std::mt19937 random(17);  // NOLINT(bugprone-random-generator-seed): it is to be the same each time
    for (const std::size_t size : {(4U << 20) + 1, 8U << 20, 9'999'999U}) {
        Buffer content;
        while (content.size() < size) {
            const unsigned kinds = std::array{1, 3, 40, 256, 256}.at(random() % 5);
            std::generate_n(std::back_inserter(content), random() % 300'000,
                            [&] { return random() % kinds; });
        }
        content.resize(size);
        for (const int level : {0, 1, usual_deflate_level}) {
            expect_one_stream(content, level);
        }
    }
}

TEST(Property, AnyCutOrChangedByteIsNoticed) {
    EXPECT_TRUE(rc::check([](const Buffer& content) {
        Buffer archive = read_bytes(Zipped({content}).path);
        const std::uint8_t flip = *rc::gen::nonZero<std::uint8_t>();
        for (std::size_t at = 0; at < archive.size(); ++at) {
            RC_ASSERT_THROWS_AS(read_zip(Bytes(archive).first(at)), Malformed);
            archive[at] ^= flip;
            RC_ASSERT_FALSE(passes_unnoticed(archive, content));
            archive[at] ^= flip;
        }
    }));
}

}  // namespace relctl
