// Deflates a large member on every processor, and stores what is compressed already, as GPU code often is.
//
// libdeflate is the fastest and packs best, but writes only whole streams. So each piece is one, and is then
// opened at its end, for the next to follow.

#include "formats/zip/pieces.hpp"

#include <map>
#include <zlib-ng.h>

#include "base/interrupt.hpp"
#include "base/lists.hpp"

namespace relctl {
namespace {

constexpr std::size_t whole_piece = std::size_t{4} << 20;
constexpr std::size_t slice_size = std::size_t{64} << 10;
constexpr std::size_t sample_size = std::size_t{4} << 10;

bool looks_compressed(Bytes slice) {
    const auto resists = [](Bytes sample) { return deflate_bytes(sample, 1).size() >= sample.size(); };
    return slice.size() == slice_size && resists(slice.first(sample_size)) &&
           resists(slice.subspan(slice_size / 2, sample_size));
}

void append_stored(Buffer& stream, Bytes data) {
    const auto low = static_cast<std::uint8_t>(data.size());
    const auto high = static_cast<std::uint8_t>(data.size() >> 8);
    append(stream, {0, low, high, static_cast<std::uint8_t>(~low), static_cast<std::uint8_t>(~high)});
    stream.insert(stream.end(), data.begin(), data.end());
}

// Clears the bit that marks the last block, and adds an empty block, which ends on a whole byte.
void append_opened(Buffer& stream, Buffer piece) {
    constexpr int at_block_end = 128;
    constexpr int in_last_block = 64;
    thread_local Buffer room(slice_size);
    zng_stream state{.next_in = piece.data(), .avail_in = static_cast<std::uint32_t>(piece.size())};
    if (zng_inflateInit2(&state, -15) != Z_OK) throw std::bad_alloc();
    std::size_t last_block = 0;  // In bits, as is `end`.
    std::size_t end = 0;
    int status = Z_OK;
    while (status == Z_OK && end == 0) {
        state.next_out = room.data();
        state.avail_out = static_cast<std::uint32_t>(room.size());
        status = zng_inflate(&state, Z_BLOCK);
        if ((state.data_type & at_block_end) == 0) continue;
        ((state.data_type & in_last_block) != 0 ? end : last_block) =
            (state.total_in * 8) - (state.data_type % in_last_block);
    }
    zng_inflateEnd(&state);
    if (end == 0) throw std::logic_error("a deflated piece has no last block");
    piece[last_block / 8] &= ~(1U << (last_block % 8));
    if (end % 8 != 0) piece[end / 8] &= (1U << (end % 8)) - 1;
    piece.resize((end + 3 + 7) / 8);
    append(stream, piece);
    append(stream, {0, 0, 0xff, 0xff});
}

Buffer open_stream_of(Bytes piece, int level) {
    Buffer stream;
    std::size_t start = 0;
    const auto deflate_up_to = [&](std::size_t end) {
        if (end > start) append_opened(stream, deflate_bytes(piece.subspan(start, end - start), level));
    };
    for (std::size_t at = 0; at < piece.size(); at += slice_size) {
        const Bytes slice = piece.subspan(at, std::min(slice_size, piece.size() - at));
        if (!looks_compressed(slice)) continue;
        deflate_up_to(at);
        append_stored(stream, slice.first(slice_size / 2));  // A block holds one byte less than a slice.
        append_stored(stream, slice.last(slice_size / 2));
        start = at + slice_size;
    }
    deflate_up_to(piece.size());
    return stream;
}

}  // namespace

Deflated deflate_in_pieces(Bytes data, int level, DeflateThreads& threads,
                           const std::function<void(Bytes)>& done_with) {
    if (data.size() <= whole_piece) {
        const Budget::Claim turn(threads.turns, 1);
        return {.stream = deflate_bytes(data, level), .crc = crc32_of(data)};
    }
    const auto piece_at = [&](std::size_t index) {
        return data.subspan(index * whole_piece, std::min(whole_piece, data.size() - (index * whole_piece)));
    };
    Deflated whole;
    whole.stream.reserve(data.size() + (data.size() / 100));  // What is not written takes no memory.
    std::mutex mutex;
    std::map<std::size_t, Deflated> early;
    std::size_t next = 0;
    parallel_for((data.size() + whole_piece - 1) / whole_piece, threads.count, [&](std::size_t index) {
        const Budget::Claim turn(threads.turns, 1);
        throw_if_interrupted();
        const Bytes piece = piece_at(index);
        Deflated done{.stream = open_stream_of(piece, level), .crc = crc32_of(piece)};
        done_with(piece);
        const std::scoped_lock lock(mutex);
        early[index] = std::move(done);
        for (; early.contains(next); early.erase(next++)) {
            append(whole.stream, early[next].stream);
            whole.crc =
                zng_crc32_combine(whole.crc, early[next].crc, static_cast<z_off64_t>(piece_at(next).size()));
        }
    });
    append(whole.stream, {3, 0});  // An empty last block.
    return whole;
}

}  // namespace relctl
