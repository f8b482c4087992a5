#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

namespace relctl {

// std::vector::append_range(), which GCC 14 lacks.
template <typename T, typename Range = std::vector<T>>
void append(std::vector<T>& list, const Range& more) {
    list.insert(list.end(), more.begin(), more.end());
}

template <typename T>
std::vector<T> joined(std::vector<T> list, const std::vector<T>& more) {
    append(list, more);
    return list;
}

template <typename T>
void sort_unique(std::vector<T>& list) {
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
}

template <typename Range, typename Function>
auto map_each(const Range& range, Function function) {
    std::vector<std::decay_t<decltype(function(*range.begin()))>> result;
    std::ranges::transform(range, std::back_inserter(result), function);
    return result;
}

// The first item that passes, or null.
template <typename Range, typename Predicate>
auto* find_first(Range& range, Predicate predicate) {
    const auto found = std::find_if(range.begin(), range.end(), predicate);
    return found == range.end() ? nullptr : &*found;
}

}  // namespace relctl
