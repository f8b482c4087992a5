#include "formats/zip/writer.hpp"

#include <algorithm>
#include <ctime>

#include "base/interrupt.hpp"
#include "formats/zip/entry.hpp"

namespace relctl {
namespace {

constexpr std::uint64_t flag_utf8 = 0x800;
constexpr std::uint64_t made_on_unix = 3 << 8;
constexpr std::uint64_t plain_version = 20;
constexpr std::uint64_t zip64_version = 45;

class Fields {
public:
    Fields& put(std::uint64_t value, int width) {
        for (int i = 0; i < width; ++i) bytes.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
        return *this;
    }
    Fields& put(Bytes data) {
        bytes.insert(bytes.end(), data.begin(), data.end());
        return *this;
    }

    Buffer bytes;
};

// MS-DOS time, which runs from 1980 to 2107 in steps of two seconds.
std::uint64_t dos_time(std::int64_t time) {
    const std::time_t clamped = std::clamp<std::int64_t>(time, 315532800, 4354819199);
    std::tm parts{};
    gmtime_r(&clamped, &parts);
    const int date = ((parts.tm_year - 80) << 9) | ((parts.tm_mon + 1) << 5) | parts.tm_mday;
    const int clock = (parts.tm_hour << 11) | (parts.tm_min << 5) | (parts.tm_sec / 2);
    return (static_cast<std::uint64_t>(date) << 16) | static_cast<std::uint64_t>(clock);
}

// A central record if `offset` is given, else a local one.
void put_record(Fields& record, const ZipEntry& entry, std::uint64_t time,
                std::optional<std::uint64_t> offset) {
    const bool is_large = entry.size >= see_zip64 || entry.packed.size() >= see_zip64;
    Fields wide;
    if (is_large) wide.put(entry.size, 8).put(entry.packed.size(), 8);
    if (offset && *offset >= see_zip64) wide.put(*offset, 8);
    const std::uint64_t version = wide.bytes.empty() ? plain_version : zip64_version;

    record.put(offset ? 0x02014b50 : 0x04034b50, 4);
    if (offset) record.put(made_on_unix | version, 2);
    record.put(version, 2).put(flag_utf8, 2).put(entry.method, 2).put(time, 4).put(entry.crc, 4);
    record.put(is_large ? see_zip64 : entry.packed.size(), 4).put(is_large ? see_zip64 : entry.size, 4);
    record.put(entry.name.size(), 2).put(wide.bytes.empty() ? 0 : wide.bytes.size() + 4, 2);
    if (offset) record.put(0, 6).put(std::uint64_t{entry.mode} << 16, 4).put(std::min(*offset, see_zip64), 4);
    record.put(as_bytes(entry.name));
    if (!wide.bytes.empty()) record.put(1, 2).put(wide.bytes.size(), 2).put(wide.bytes);
}

void put_end(Fields& directory, std::uint64_t count, std::uint64_t offset) {
    const std::uint64_t size = directory.bytes.size();
    if (count >= 0xffff || size >= see_zip64 || offset >= see_zip64) {
        directory.put(0x06064b50, 4).put(44, 8).put(zip64_version, 2).put(zip64_version, 2).put(0, 8);
        directory.put(count, 8).put(count, 8).put(size, 8).put(offset, 8);
        directory.put(0x07064b50, 4).put(0, 4).put(offset + size, 8).put(1, 4);
    }
    count = std::min<std::uint64_t>(count, 0xffff);
    directory.put(0x06054b50, 4).put(0, 4).put(count, 2).put(count, 2);
    directory.put(std::min(size, see_zip64), 4).put(std::min(offset, see_zip64), 4).put(0, 2);
}

}  // namespace

void write_zip(AtomicFile& file, const std::vector<ZipEntry>& entries, std::int64_t time) {
    const std::uint64_t stamp = dos_time(time);
    Fields directory;
    std::uint64_t offset = 0;
    for (const ZipEntry& entry : entries) {
        throw_if_interrupted();
        Fields local;
        put_record(local, entry, stamp, std::nullopt);
        put_record(directory, entry, stamp, offset);
        file.write(local.bytes);
        file.write(entry.packed);
        offset += local.bytes.size() + entry.packed.size();
    }
    put_end(directory, entries.size(), offset);
    file.write(directory.bytes);
}

}  // namespace relctl
