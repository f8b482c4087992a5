#pragma once

#include <functional>

#include "base/parallel.hpp"
#include "formats/zip/deflate.hpp"

namespace relctl {

struct Deflated {
    Buffer stream;
    std::uint32_t crc = 0;  // Of the input.
};

// The threads that all the members of an archive share.
struct DeflateThreads {
    explicit DeflateThreads(unsigned threads) : count(threads), turns(threads) {}

    unsigned count;
    Budget turns;
};

// One deflate stream, whose bytes do not depend on the threads. `done_with` is told of input that was read.
Deflated deflate_in_pieces(Bytes data, int level, DeflateThreads& threads,
                           const std::function<void(Bytes)>& done_with);

}  // namespace relctl
