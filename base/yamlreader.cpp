#include "base/yamlreader.h"

#include "base/inputlimits.h"
#include "base/syntaxhint.h"

#include <QRegularExpression>
#include <QStringDecoder>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <istream>
#include <map>
#include <streambuf>

namespace gpuperch {
namespace {

constexpr qsizetype maxDocuments = 1000;
// Aliases can multiply a small file into a huge one, so long texts count as several values.
constexpr qsizetype bytesPerValue = 64;
constexpr qsizetype maxSeparatorsAhead = 300'000;

YAML::ParserException nestsTooDeeply(const YAML::Mark &mark)
{
    return {mark, "it nests too deeply; the limit is " + std::to_string(maxNestingLevels) + " levels"};
}

/// Hands the text to yaml-cpp, which stores every token up to a closing bracket before it reports the first.
/// At some hundred bytes each, those of a few MiB would exhaust memory, so this bounds how far it reads ahead.
class Source final : public std::streambuf
{
public:
    explicit Source(QByteArray bytes) : m_bytes(std::move(bytes)) {}

    void noteProgress(const YAML::Mark &mark)
    {
        m_reported = mark;
        m_separatorsAhead = 0;
    }

private:
    int_type underflow() override
    {
        const QByteArrayView piece = QByteArrayView(m_bytes).sliced(m_given);
        if (piece.isEmpty())
            return traits_type::eof();
        const qsizetype size = std::min<qsizetype>(piece.size(), 4096);
        for (const char byte : piece.first(size)) {
            const bool isBlank = static_cast<uchar>(byte) <= ' ';
            if (isBlank ? !m_wasBlank : std::string_view("[]{},:'\"!").find(byte) != std::string_view::npos)
                ++m_separatorsAhead;
            m_wasBlank = isBlank;
        }
        if (m_separatorsAhead > maxSeparatorsAhead) {
            throw YAML::ParserException(m_reported, "what follows is too long; the limit for one value or one pair of "
                                                    "brackets is "
                                                        + std::to_string(maxSeparatorsAhead) + " words and marks");
        }
        char *const start = m_bytes.data() + m_given;
        m_given += size;
        setg(start, start, start + size);
        return traits_type::to_int_type(*start);
    }

    QByteArray m_bytes;
    qsizetype m_given = 0;
    qsizetype m_separatorsAhead = 0;
    bool m_wasBlank = false;
    YAML::Mark m_reported;
};

std::optional<Json> numberIn(const QString &text)
{
    static const QRegularExpression integer(
        uR"(\A([-+]?)(?:0[xX]([0-9a-fA-F]+)|0[bB]([01]+)|0[oO]?([0-7]*)|([1-9][0-9]*))(?<![oO])\z)"_s);
    static const QRegularExpression real(uR"(\A[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?\z)"_s);
    static const QRegularExpression betweenDigits(uR"((?<=[0-9])_(?=[0-9]))"_s);
    // Most numbers are of this kind, which needs none of the expressions.
    if (text.size() < 10 && text[0] != u'0'
        && std::ranges::all_of(text, [](QChar digit) { return digit >= u'0' && digit <= u'9'; }))
        return text.toInt();
    QString bare = text;
    if (text.startsWith(u'.'))
        bare.remove(betweenDigits);
    else if (!text.startsWith(u'_'))
        bare.remove(u'_');
    bool fits = false;
    if (const QRegularExpressionMatch match = integer.match(bare); match.hasMatch()) {
        const int form = match.lastCapturedIndex();
        const qint64 value =
            (match.captured(1) + u'0' + match.captured(form)).toLongLong(&fits, QList{16, 2, 8, 10}.at(form - 2));
        if (fits)
            return value;
    }
    const double value = real.match(bare).hasMatch() ? bare.toDouble(&fits) : 0;
    return fits ? std::optional<Json>(value) : std::nullopt;
}

Json typedAsKubectl(const QString &text, const YAML::Mark &mark)
{
    static const QStringList truths = u"y Y yes Yes YES true True TRUE on On ON"_s.split(u' ');
    static const QStringList untruths = u"n N no No NO false False FALSE off Off OFF"_s.split(u' ');
    static const QRegularExpression notFinite(uR"(\A([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))\z)"_s);
    if (text.isEmpty() || !QStringView(u"0123456789+-.").contains(text[0]))
        return truths.contains(text) ? Json(true) : untruths.contains(text) ? Json(false) : text;
    if (text.size() <= 5 && text.back().isLetter() && notFinite.match(text).hasMatch())
        throw YAML::ParserException(mark, "Kubernetes has no such number; put it in quotes");
    return numberIn(text).value_or(text);
}

/// Builds JSON from the parser's events, which unlike its nodes can be stopped before they exhaust memory.
class Builder final : public YAML::EventHandler
{
public:
    Builder(YamlTyping typing, Source &source) : m_typing(typing), m_source(source) {}

    YamlFile file;

private:
    struct Node
    {
        Json value;
        qsizetype weight = 1; ///< How many values it comes to, with its aliases expanded.
        int levels = 0;
        bool isLiteral = false; ///< In quotes, so that "<<" is a key like any other.
    };

    using Fields = Json::object_t;

    struct Collection
    {
        bool isMap = false;
        YAML::anchor_t anchor = 0;
        qsizetype weightBefore = 0;
        int levelsWithin = 0;
        JsonArray items;
        Fields fields;
        Fields inherited; ///< Through "<<".
        std::optional<QString> key;
        bool merges = false;
    };

    void OnDocumentStart(const YAML::Mark &mark) override
    {
        m_anchored.clear();
        if (file.documents.size() == maxDocuments)
            throw YAML::ParserException(mark, "unexpected text, or more than 1000 documents");
    }

    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark &mark, YAML::anchor_t anchor) override { add(mark, anchor, {}); }

    void OnAlias(const YAML::Mark &mark, YAML::anchor_t anchor) override
    {
        // One that is not there yet lies within what it refers to.
        if (!m_anchored.contains(anchor))
            throw nestsTooDeeply(mark);
        add(mark, YAML::NullAnchor, m_anchored[anchor]);
    }

    void OnScalar(const YAML::Mark &mark, const std::string &tag, YAML::anchor_t anchor,
                  const std::string &text) override
    {
        const QString string = tag.ends_with(":binary")
                                   ? textFromUtf8(QByteArray::fromBase64(QByteArray::fromStdString(text)))
                                   : textFromUtf8(text);
        const bool isTyped =
            m_typing == YamlTyping::Kubectl
            && (tag == "?" || tag.ends_with(":int") || tag.ends_with(":float") || tag.ends_with(":bool"));
        Node node{.value = isTyped ? typedAsKubectl(string, mark) : string,
                  .weight = 1 + std::ssize(text) / bytesPerValue,
                  .isLiteral = tag == "!"};
        if (!node.value.is_string() && !expectsKey()) {
            file.typedScalars.append({m_keys, QByteArray::fromStdString(text), mark.pos, mark.line + 1});
            node.weight += sizeOfKeys() / bytesPerValue;
        }
        add(mark, anchor, std::move(node));
    }

    void OnSequenceStart(const YAML::Mark &mark, const std::string &, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value) override
    {
        open(mark, {false, anchor, m_weight});
    }

    void OnMapStart(const YAML::Mark &mark, const std::string &, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value) override
    {
        open(mark, {true, anchor, m_weight});
    }

    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

    [[nodiscard]] bool expectsKey() const { return !m_open.empty() && m_open.back().isMap && !m_open.back().key; }

    [[nodiscard]] qsizetype sizeOfKeys() const
    {
        qsizetype size = 0;
        for (const QString &key : m_keys)
            size += key.size() + 1;
        return size;
    }

    void open(const YAML::Mark &mark, const Collection &collection)
    {
        if (expectsKey())
            throw YAML::ParserException(mark, "a key must be text; fill in any {{placeholder}}");
        if (m_open.size() == maxNestingLevels)
            throw nestsTooDeeply(mark);
        m_open.push_back(collection);
        m_lastMark = mark;
    }

    void close()
    {
        Collection done = std::move(m_open.back());
        m_open.pop_back();
        done.fields.merge(done.inherited);
        const qsizetype weight = std::exchange(m_weight, done.weightBefore) - done.weightBefore + 1;
        add(m_lastMark, done.anchor,
            {done.isMap ? Json(std::move(done.fields)) : Json(std::move(done.items)), weight, done.levelsWithin + 1});
    }

    void add(const YAML::Mark &mark, YAML::anchor_t anchor, Node node)
    {
        m_source.noteProgress(mark);
        m_weight += node.weight;
        if (m_weight > maxValuesInFile) {
            throw YAML::ParserException(mark, "it expands to too many values; the limit is "
                                                  + std::to_string(maxValuesInFile));
        }
        if (std::ssize(m_open) + node.levels > maxNestingLevels)
            throw nestsTooDeeply(mark);
        if (anchor != YAML::NullAnchor) {
            // Each anchor keeps a copy, so anchors within anchors multiply a file as aliases do.
            m_anchoredWeight += node.weight;
            if (m_anchoredWeight > 2 * maxValuesInFile)
                throw YAML::ParserException(mark, "its anchors hold too many values; the limit is "
                                                      + std::to_string(2 * maxValuesInFile));
            m_anchored[anchor] = node;
        }
        if (m_open.empty()) {
            file.documents.append(std::move(node.value));
            return;
        }
        Collection &parent = m_open.back();
        parent.levelsWithin = std::max(parent.levelsWithin, node.levels);
        if (!parent.isMap)
            parent.items.push_back(std::move(node.value));
        else if (!parent.key)
            takeKey(mark, parent, node);
        else
            takeValue(parent, std::move(node.value));
    }

    void takeKey(const YAML::Mark &mark, Collection &map, const Node &key)
    {
        if (key.levels > 0)
            throw YAML::ParserException(mark, "a key must be text, which this alias is not");
        map.key = scalarText(key.value);
        map.merges = *map.key == u"<<" && !key.isLiteral;
        if (m_typing == YamlTyping::Kubectl && !map.merges && map.fields.contains(jsonKey(*map.key)))
            throw YAML::ParserException(mark, "“" + oneLine(*map.key, 100).toStdString()
                                                  + "” is given twice; remove one, or put --- between two objects");
        m_keys.append(*map.key);
    }

    void takeValue(Collection &map, Json value)
    {
        m_keys.removeLast();
        const QString key = *std::exchange(map.key, std::nullopt);
        if (!map.merges) {
            map.fields.insert_or_assign(jsonKey(key), std::move(value));
            return;
        }
        for (const auto &merged : value.is_array() ? asArray(value) : JsonArray{value}) {
            const Json &fields = asObject(merged);
            // Merges within merges copy the same fields once at each level.
            m_weight += std::ssize(fields);
            for (auto field = fields.begin(); field != fields.end(); ++field)
                map.inherited.try_emplace(field.key(), field.value());
        }
    }

    const YamlTyping m_typing;
    Source &m_source;
    std::vector<Collection> m_open;
    QStringList m_keys; ///< Of the open maps.
    std::map<YAML::anchor_t, Node> m_anchored;
    YAML::Mark m_lastMark;
    qsizetype m_weight = 0;
    qsizetype m_anchoredWeight = 0;
};

} // namespace

Result<YamlFile> readYaml(const QByteArray &bytes, YamlTyping typing)
{
    // Without an end marker, yaml-cpp takes a quote that is never closed to run to the end of the file.
    const char *ending = typing == YamlTyping::Text ? "" : bytes.endsWith('\n') ? "...\n" : "\n...\n";
    Source source(bytes + ending);
    std::istream stream(&source);
    Builder builder(typing, source);
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(builder)) {
        }
    } catch (const YAML::Exception &error) {
        const QString cause = error.msg == YAML::ErrorMsg::DOC_IN_SCALAR ? Tr::tr("a quote above is never closed")
                                                                         : QString::fromStdString(error.msg);
        const int line = error.mark.line + 1;
        return badInput(Tr::tr("at line %1, column %2: %3.")
                            .arg(QString::number(line), QString::number(error.mark.column + 1), cause)
                        + syntaxHint(QString::fromUtf8(bytes), line));
    }
    return std::move(builder.file);
}

} // namespace gpuperch
