#include "compilers/reason.hpp"

#include <array>
#include <utility>

namespace relctl {
namespace {

// In the order of Reason::Kind.
constexpr auto reason_words = std::to_array<std::pair<const char*, const char*>>({
    {"links", "it links"},
    {"other-job", "it does not compile one source to an object"},
    {"unknown-flag", "a flag is not known to be safe"},
    {"native-flag", "a flag depends on the machine"},
    {"variable", "a variable changes what the compiler does"},
    {"unknown-program", "a program is not a known compiler"},
    {"unknown-listing", "nvcc lists a step that is not known"},
    {"untraced", "what it reads could not be traced"},
    {"stage-failed", "one of its stages failed"},
    {"input-changed", "a file changed while it ran"},
    {"side-file", "it wrote another file"},
    {"clock", "it may depend on a time"},
    {"secret", "it holds a secret"},
    {"store-failed", "the cache could not be written"},
});

}  // namespace

std::string Reason::name() const { return reason_words.at(std::to_underlying(kind)).first; }

std::string Reason::text() const { return reason_words.at(std::to_underlying(kind)).second; }

}  // namespace relctl
