#pragma once

#include <cstdint>
#include <string>

namespace stallview::ctf {

/// Splits TSDL, the metadata language of CTF 1.8, into tokens. Throws MetadataFault.
class TsdlLexer {
public:
    enum class Kind : std::uint8_t { End, Word, Number, String, Symbol };

    explicit TsdlLexer(std::string_view text) : m_text(text) { advance(); }

    Kind kind() const { return m_kind; }
    std::string_view token() const { return m_token; }
    /// Whether no text follows the current token.
    bool isAtLastToken() const { return m_position >= m_text.size(); }

    void advance();
    /// Moves on if the current token is this one.
    bool accept(std::string_view token);
    void expect(std::string_view token);

    std::string_view takeWord();
    /// With an optional sign. Values past the signed range wrap.
    std::int64_t takeNumber();
    /// A quoted string, or words joined by dots.
    std::string takeText();

    [[noreturn]] void fail(const std::string& what) const;

private:
    void skipBlanks();

    std::string_view m_text;
    std::size_t m_position = 0;
    Kind m_kind = Kind::End;
    std::string_view m_token;
};

} // namespace stallview::ctf
