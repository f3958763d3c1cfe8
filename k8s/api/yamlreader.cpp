#include "k8s/api/yamlreader.h"

#include "models/import/importedfile.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <sstream>

namespace gpuperch::k8s {
namespace {

constexpr size_t maxDepth = 64;
constexpr qsizetype maxDocuments = 1000;
// Aliases can multiply a small file into a huge one. A value weighs one, and one more for each 64 bytes.
constexpr size_t maxWeight = 500'000;
constexpr auto tooBig = "it nests too deeply or expands to too many values";

std::optional<QJsonValue> numberIn(const QString &text)
{
    static const QRegularExpression integer(
        uR"(\A([-+]?)(?:0[xX]([0-9a-fA-F]+)|0[bB]([01]+)|0[oO]?([0-7]*)|([1-9][0-9]*))(?<![oO])\z)"_s);
    static const QRegularExpression real(uR"(\A[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?\z)"_s);
    static const QRegularExpression betweenDigits(uR"((?<=[0-9])_(?=[0-9]))"_s);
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
    return fits ? std::optional<QJsonValue>(value) : std::nullopt;
}

QJsonValue typedAsKubectl(const QString &text, const YAML::Mark &mark)
{
    static const QStringList truths = u"y Y yes Yes YES true True TRUE on On ON"_s.split(u' ');
    static const QStringList untruths = u"n N no No NO false False FALSE off Off OFF"_s.split(u' ');
    static const QRegularExpression notFinite(uR"(\A([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))\z)"_s);
    if (notFinite.match(text).hasMatch())
        throw YAML::ParserException(mark, "Kubernetes has no such number; put it in quotes");
    if (truths.contains(text) || untruths.contains(text))
        return truths.contains(text);
    return numberIn(text).value_or(text);
}

/// Builds JSON from the parser's events, which unlike its nodes can be stopped before they exhaust memory.
class Builder final : public YAML::EventHandler
{
public:
    explicit Builder(YamlTyping typing) : m_typing(typing) {}

    YamlFile file;

private:
    struct Collection
    {
        bool isMap = false;
        YAML::anchor_t anchor = 0;
        size_t weightBefore = 0;
        QJsonArray items;
        QJsonObject fields;
        QJsonObject inherited; ///< Through "<<".
        std::optional<QString> key;
    };

    struct Anchored
    {
        QJsonValue value;
        size_t weight = 0;
    };

    void OnDocumentStart(const YAML::Mark &mark) override
    {
        m_anchored.clear();
        if (file.documents.size() == maxDocuments)
            throw YAML::ParserException(mark, "unexpected text, or more than 1000 documents");
    }

    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark &mark, YAML::anchor_t anchor) override { add(mark, anchor, {}, 1); }

    void OnAlias(const YAML::Mark &mark, YAML::anchor_t anchor) override
    {
        // One that is not there yet lies within what it refers to.
        if (!m_anchored.contains(anchor))
            throw YAML::ParserException(mark, tooBig);
        add(mark, YAML::NullAnchor, m_anchored[anchor].value, m_anchored[anchor].weight);
    }

    void OnScalar(const YAML::Mark &mark, const std::string &tag, YAML::anchor_t anchor,
                  const std::string &text) override
    {
        QJsonValue value = QString::fromStdString(text);
        if (tag.ends_with(":binary"))
            value = QString::fromUtf8(QByteArray::fromBase64(QByteArray::fromStdString(text)));
        else if (m_typing == YamlTyping::Kubectl
                 && (tag == "?" || tag.ends_with(":int") || tag.ends_with(":float") || tag.ends_with(":bool")))
            value = typedAsKubectl(value.toString(), mark);
        if (!value.isString() && !expectsKey())
            file.typedScalars.append({keys(), QByteArray::fromStdString(text), mark.pos, mark.line + 1});
        add(mark, anchor, value, 1 + text.size() / 64);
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

    [[nodiscard]] QStringList keys() const
    {
        QStringList path;
        for (const Collection &collection : m_open) {
            if (collection.key)
                path.append(*collection.key);
        }
        return path;
    }

    void open(const YAML::Mark &mark, const Collection &collection)
    {
        if (expectsKey())
            throw YAML::ParserException(mark, "a key must be text; fill in any {{placeholder}}");
        if (m_open.size() == maxDepth)
            throw YAML::ParserException(mark, tooBig);
        m_open.push_back(collection);
        m_lastMark = mark;
    }

    void close()
    {
        Collection done = m_open.back();
        m_open.pop_back();
        inherit(done.fields, done.inherited);
        const size_t weight = std::exchange(m_weight, done.weightBefore) - done.weightBefore + 1;
        add(m_lastMark, done.anchor, done.isMap ? QJsonValue(done.fields) : done.items, weight);
    }

    static void inherit(QJsonObject &heir, const QJsonObject &fields)
    {
        for (auto field = fields.begin(); field != fields.end(); ++field) {
            if (!heir.contains(field.key()))
                heir.insert(field.key(), field.value());
        }
    }

    void add(const YAML::Mark &mark, YAML::anchor_t anchor, const QJsonValue &value, size_t weight)
    {
        m_weight += weight;
        if (m_weight > maxWeight)
            throw YAML::ParserException(mark, tooBig);
        if (anchor != YAML::NullAnchor)
            m_anchored[anchor] = {value, weight};
        if (m_open.empty()) {
            file.documents.append(value);
            return;
        }
        Collection &parent = m_open.back();
        if (!parent.isMap) {
            parent.items.append(value);
        } else if (!parent.key) {
            parent.key = value.toVariant().toString();
            if (m_typing == YamlTyping::Kubectl && parent.fields.contains(*parent.key))
                throw YAML::ParserException(mark, "“" + parent.key->toStdString()
                                                      + "” is given twice; remove one, or put --- between two objects");
        } else if (const QString key = *std::exchange(parent.key, std::nullopt); key != u"<<") {
            parent.fields.insert(key, value);
        } else {
            for (const auto &merged : value.isArray() ? value.toArray() : QJsonArray{value})
                inherit(parent.inherited, merged.toObject());
        }
    }

    const YamlTyping m_typing;
    std::vector<Collection> m_open;
    std::map<YAML::anchor_t, Anchored> m_anchored;
    YAML::Mark m_lastMark;
    size_t m_weight = 0;
};

} // namespace

Result<YamlFile> readYaml(const QByteArray &bytes, YamlTyping typing)
{
    // Without an end marker, yaml-cpp takes a quote that is never closed to run to the end of the file.
    const char *ending = typing == YamlTyping::Text ? "" : bytes.endsWith('\n') ? "...\n" : "\n...\n";
    std::istringstream stream(bytes.toStdString() + ending);
    Builder builder(typing);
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
    return builder.file;
}

} // namespace gpuperch::k8s
