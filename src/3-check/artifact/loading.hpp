#pragma once

#include <memory>

#include "formats/elf/dynamic.hpp"

namespace relctl {

// A Python file that loads DLLs, or registers folders for them.
struct DllLoader {
    SymbolSet words;        // Of its strings, in lower case.
    bool searches = false;  // So it may find a folder that it does not name.

    [[nodiscard]] bool may_name(const std::string& path) const;
};

// What Python code says that it does, by the words in it.
struct Loading {
    bool opens_libraries = false;  // By their paths, as ctypes does.
    bool shares_symbols = false;   // With all that is loaded later: RTLD_GLOBAL.
    bool opens_modules = false;    // By their paths, and so perhaps under other names.
    std::shared_ptr<const DllLoader> dll_loader;
};

Loading loading_in(std::string_view code, bool is_for_windows);

}  // namespace relctl
