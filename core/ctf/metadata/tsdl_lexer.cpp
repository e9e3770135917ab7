#include "core/ctf/metadata/tsdl_lexer.h"

#include "core/ctf/metadata/metadata.h"
#include "core/model/text_scanning.h"

#include <charconv>

namespace stallview::ctf {

void TsdlLexer::skipBlanks()
{
    while (m_position < m_text.size()) {
        const std::string_view rest = m_text.substr(m_position);
        if (static_cast<unsigned char>(rest[0]) <= ' ') {
            ++m_position;
        } else if (rest.starts_with("/*") || rest.starts_with("//")) {
            const std::string_view closer = rest[1] == '*' ? "*/" : "\n";
            const std::size_t found = rest.find(closer, 2);
            m_position += found == std::string_view::npos ? rest.size() : found + closer.size();
        } else {
            return;
        }
    }
}

void TsdlLexer::advance()
{
    skipBlanks();
    const std::string_view rest = m_text.substr(m_position);
    std::size_t length = 0;
    if (rest.empty()) {
        m_kind = Kind::End;
    } else if (isWordCharacter(rest[0])) {
        m_kind = isDigit(rest[0]) ? Kind::Number : Kind::Word;
        while (length < rest.size() && isWordCharacter(rest[length]))
            ++length;
    } else if (rest[0] == '"') {
        m_kind = Kind::String;
        for (length = 1; length < rest.size() && rest[length] != '"'; ++length)
            length += rest[length] == '\\' ? 1 : 0;
        if (++length > rest.size()) {
            m_position = m_text.size();
            fail("a string does not end");
        }
    } else {
        m_kind = Kind::Symbol;
        length = rest.starts_with("...") ? 3 : rest.starts_with(":=") ? 2 : 1;
    }
    m_token = rest.substr(0, length);
    m_position += length;
}

bool TsdlLexer::accept(std::string_view token)
{
    if (m_token != token)
        return false;
    advance();
    return true;
}

void TsdlLexer::expect(std::string_view token)
{
    if (!accept(token))
        fail("expected " + std::string(token));
}

std::string_view TsdlLexer::takeWord()
{
    if (m_kind != Kind::Word)
        fail("expected a name");
    const std::string_view word = m_token;
    advance();
    return word;
}

std::int64_t TsdlLexer::takeNumber()
{
    const bool isNegative = accept("-");
    accept("+");
    std::string_view digits = m_token.substr(0, m_token.find_first_of("uUlL"));
    const bool isHex = digits.starts_with("0x") || digits.starts_with("0X");
    const int base = isHex ? 16 : digits.starts_with('0') ? 8 : 10;
    digits.remove_prefix(isHex ? 2 : 0);
    std::uint64_t value = 0;
    const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    if (m_kind != Kind::Number || parsed.ec != std::errc() || parsed.ptr != digits.data() + digits.size())
        fail("expected a number");
    advance();
    return static_cast<std::int64_t>(isNegative ? 0 - value : value);
}

std::string TsdlLexer::takeText()
{
    std::string text;
    if (m_kind != Kind::String) {
        text = takeWord();
        while (accept("."))
            text.append(".").append(takeWord());
        return text;
    }
    for (std::size_t i = 1; i + 1 < m_token.size(); ++i) {
        const bool isEscaped = m_token[i] == '\\';
        const char character = m_token[isEscaped ? ++i : i];
        text += isEscaped && character == 'n' ? '\n' : character;
    }
    advance();
    return text;
}

void TsdlLexer::fail(const std::string& what) const
{
    const auto line = 1 + std::count(m_text.begin(), m_text.begin() + m_position, '\n');
    throw MetadataFault("line " + std::to_string(line) + ": " + (m_kind == Kind::End ? "the text breaks off" : what));
}

} // namespace stallview::ctf
