#include "models/code/ignorepatterns.h"

#include "platform/wildcards.h"

#include <ranges>

namespace gpuperch {

namespace {

QByteArray withoutTrailingSpaces(const QByteArray &line)
{
    qsizetype end = 0;
    for (qsizetype index = 0; index < line.size(); ++index) {
        if (line[index] == '\\')
            end = std::min(++index + 1, line.size());
        else if (line[index] != ' ')
            end = index + 1;
    }
    return line.first(end);
}

bool spansFolders(const QByteArray &part)
{
    return part.size() > 1 && part.count('*') == part.size();
}

bool isLiteral(QByteArrayView text)
{
    return std::string_view(text.data(), static_cast<size_t>(text.size())).find_first_of("*?[\\")
           == std::string_view::npos;
}

} // namespace

IgnorePatterns::IgnorePatterns(QByteArray text, Qt::CaseSensitivity sensitivity) : m_sensitivity(sensitivity)
{
    if (text.startsWith("\xEF\xBB\xBF"))
        text.remove(0, 3);
    for (QByteArray line : text.split('\n')) {
        line = withoutTrailingSpaces(line.endsWith('\r') ? line.chopped(1) : line);
        if (line.isEmpty() || line.startsWith('#'))
            continue;
        Pattern pattern{.isNegated = line.startsWith('!'), .needsFolder = line.endsWith('/')};
        line = line.mid(pattern.isNegated ? 1 : 0);
        line.chop(pattern.needsFolder ? 1 : 0);
        pattern.isAnchored = line.contains('/');
        pattern.parts = line.mid(line.startsWith('/') ? 1 : 0).replace("\\/", "/").split('/');
        // "a/**" is all that is inside, and not the folder itself.
        if (pattern.isAnchored && spansFolders(pattern.parts.last()))
            pattern.parts.append("*");
        m_patterns.append(pattern);
    }
}

std::optional<bool> IgnorePatterns::ignores(const QByteArrayList &path, bool isFolder) const
{
    for (const Pattern &pattern : std::views::reverse(m_patterns)) {
        if ((isFolder || !pattern.needsFolder) && matches(pattern.parts.last(), path.last())
            && (!pattern.isAnchored || progressOf(pattern, path).back()))
            return !pattern.isNegated;
    }
    return std::nullopt;
}

bool IgnorePatterns::reachesInto(const QByteArrayList &folder) const
{
    return std::ranges::any_of(m_patterns, [&](const Pattern &pattern) {
        const std::vector<bool> reached = progressOf(pattern, folder);
        return pattern.isAnchored && std::find(reached.begin(), reached.end() - 1, true) != reached.end() - 1;
    });
}

// Most patterns are a name or an ending, and every one of them meets every file.
bool IgnorePatterns::matches(const QByteArray &part, const QByteArray &name) const
{
    if (m_sensitivity == Qt::CaseSensitive && isLiteral(part))
        return part == name;
    if (m_sensitivity == Qt::CaseSensitive && part.startsWith('*') && isLiteral(QByteArrayView(part).sliced(1)))
        return name.endsWith(QByteArrayView(part).sliced(1));
    return matchesWildcards(part, name, m_sensitivity);
}

std::vector<bool> IgnorePatterns::progressOf(const Pattern &pattern, const QByteArrayList &path) const
{
    const auto count = static_cast<size_t>(pattern.parts.size());
    const auto partAt = [&pattern](size_t index) -> const QByteArray & {
        return pattern.parts[static_cast<qsizetype>(index)];
    };
    const auto withSpansSkipped = [&](std::vector<bool> reached) {
        for (size_t index = 0; index < count; ++index)
            reached[index + 1] = reached[index + 1] || (reached[index] && spansFolders(partAt(index)));
        return reached;
    };
    std::vector<bool> reached(count + 1);
    reached[0] = true;
    reached = withSpansSkipped(reached);
    for (const QByteArray &name : path) {
        std::vector<bool> next(count + 1);
        for (size_t index = 0; index < count; ++index) {
            if (reached[index] && spansFolders(partAt(index)))
                next[index] = true;
            else if (reached[index] && matches(partAt(index), name))
                next[index + 1] = true;
        }
        reached = withSpansSkipped(next);
    }
    return reached;
}

} // namespace gpuperch
