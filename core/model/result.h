#pragma once

#include <QString>
#include <QStringList>

#include <cstdint>
#include <utility>
#include <variant>

namespace stallview {

/// Why an input cannot be used: the file, the cause and what to do, in one or two lines.
struct Error {
    QString message;
    /// When a folder holds unrelated recordings: their paths, for the user to pick from.
    QStringList choices;

    enum class Kind : std::uint8_t { Failure, Cancelled };
    Kind kind = Kind::Failure;

    /// The caller's stop was requested, which says nothing about the input.
    static Error cancelled() { return {"it was cancelled", {}, Kind::Cancelled}; }
    bool isCancelled() const { return kind == Kind::Cancelled; }
};

template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : m_state(std::move(value)) {}
    Result(Error error) : m_state(std::move(error)) {}

    explicit operator bool() const { return m_state.index() == 0; }
    T& operator*() { return std::get<0>(m_state); }
    const T& operator*() const { return std::get<0>(m_state); }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }
    const Error& error() const { return std::get<1>(m_state); }

private:
    std::variant<T, Error> m_state;
};

} // namespace stallview
