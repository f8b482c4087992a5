#include "formats/zip/deflate.hpp"

#include <boost/core/noncopyable.hpp>
#include <fmt/format.h>
#include <libdeflate.h>
#include <map>
#include <memory>
#include <zlib-ng.h>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "formats/zip/entry.hpp"

namespace relctl {
namespace {

constexpr std::size_t piece_size = std::size_t{1} << 20;
constexpr std::uint64_t best_deflate_ratio = 1040;

void require_supported(const ZipEntry& entry) {
    if (entry.method != zip_stored && entry.method != zip_deflated) {
        throw Malformed(
            fmt::format("it uses compression method {}; only stored and deflate are allowed", entry.method));
    }
    if (entry.method == zip_stored ? entry.size != entry.packed.size()
                                   : entry.size / best_deflate_ratio > entry.packed.size()) {
        throw Malformed(fmt::format("its {} bytes cannot unpack to the {} that it claims",
                                    entry.packed.size(), entry.size));
    }
}

void require_intact(const ZipEntry& entry, bool whole, std::uint32_t crc) {
    if (!whole) throw Malformed("its data is damaged, or is not of the size that it claims");
    if (crc != entry.crc) throw Malformed("its data does not match its CRC");
}

class Inflater : boost::noncopyable {
public:
    explicit Inflater(bool gzip = false) {
        if (zng_inflateInit2(&stream_, gzip ? 16 + 15 : -15) != Z_OK) throw std::bad_alloc();
    }
    ~Inflater() { zng_inflateEnd(&stream_); }

    // Takes from the front of `input`, and returns the part of `output` that was filled.
    Bytes step(Bytes& input, Buffer& output) {
        const std::size_t offered = std::min(input.size(), piece_size);
        stream_.next_in = input.data();
        stream_.avail_in = static_cast<std::uint32_t>(offered);
        stream_.next_out = output.data();
        stream_.avail_out = static_cast<std::uint32_t>(output.size());
        status = zng_inflate(&stream_, Z_NO_FLUSH);
        input = input.subspan(offered - stream_.avail_in);
        return Bytes(output).first(output.size() - stream_.avail_out);
    }

    int status = Z_OK;

private:
    zng_stream stream_{};
};

}  // namespace

std::uint32_t crc32_of(Bytes data) { return libdeflate_crc32(0, data.data(), data.size()); }

Buffer unpack(const ZipEntry& entry) {
    require_supported(entry);
    Buffer data = make_buffer(entry.size);
    bool whole = true;
    if (entry.method == zip_stored) {
        std::ranges::copy(entry.packed, data.begin());
    } else {
        thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
            inflater(libdeflate_alloc_decompressor(), &libdeflate_free_decompressor);
        std::size_t used = 0;
        whole = libdeflate_deflate_decompress_ex(inflater.get(), entry.packed.data(), entry.packed.size(),
                                                 data.data(), data.size(), &used,
                                                 nullptr) == LIBDEFLATE_SUCCESS &&
                used == entry.packed.size();
    }
    require_intact(entry, whole, crc32_of(data));
    return data;
}

void unpack_in_pieces(const ZipEntry& entry, const std::function<void(Bytes)>& take,
                      const std::function<void(Bytes)>& done_with) {
    require_supported(entry);
    Inflater inflater;
    Buffer room(std::min<std::uint64_t>(entry.size + 1, piece_size));
    std::uint32_t crc = 0;
    std::uint64_t size = 0;
    Bytes input = entry.packed;
    while (inflater.status == Z_OK) {
        throw_if_interrupted();
        const Bytes before = input;
        Bytes piece;
        if (entry.method == zip_deflated) {
            piece = inflater.step(input, room);
        } else {
            piece = input.first(std::min(input.size(), piece_size));
            input = input.subspan(piece.size());
            if (input.empty()) inflater.status = Z_STREAM_END;
        }
        size += piece.size();
        if (size > entry.size) break;
        if (!piece.empty()) crc = libdeflate_crc32(crc, piece.data(), piece.size());
        take(piece);
        done_with(before.first(before.size() - input.size()));
    }
    require_intact(entry, inflater.status == Z_STREAM_END && size == entry.size && input.empty(), crc);
}

Buffer peek(const ZipEntry& entry, std::size_t count) {
    Bytes input = entry.packed;
    Buffer room(count);
    const Bytes start = entry.method == zip_deflated ? Inflater().step(input, room)
                                                     : input.first(std::min(count, input.size()));
    return {start.begin(), start.end()};
}

void gunzip_in_pieces(Bytes file, const std::function<void(Bytes)>& take) {
    Buffer room(piece_size);
    const std::size_t padding = file.size() - (as_text(file).find_last_not_of('\0') + 1);
    while (file.size() > padding) {
        Inflater inflater(true);
        while (inflater.status == Z_OK) {
            throw_if_interrupted();
            take(inflater.step(file, room));
        }
        if (inflater.status != Z_STREAM_END) throw Malformed("its gzip stream is damaged or cut off");
    }
}

Buffer deflate_bytes(Bytes data, int level) {
    thread_local std::map<int, std::shared_ptr<libdeflate_compressor>> deflaters;
    std::shared_ptr<libdeflate_compressor>& deflater = deflaters[level];
    if (!deflater) deflater.reset(libdeflate_alloc_compressor(level), &libdeflate_free_compressor);
    Buffer packed = make_buffer(libdeflate_deflate_compress_bound(deflater.get(), data.size()));
    packed.resize(
        libdeflate_deflate_compress(deflater.get(), data.data(), data.size(), packed.data(), packed.size()));
    return packed;
}

}  // namespace relctl
