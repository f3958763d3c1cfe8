#include "models/rules/metrics/losschoice.h"

#include <QRegularExpression>

namespace gpuperch {
namespace {

/// Lower is better, and the earlier member decides.
struct LossRank
{
    bool isValidation = false;
    qsizetype strangeWords = 0; ///< As in "box_loss", which is only a part of the loss.
    bool omitsTraining = false;
    bool isByEpoch = false;
    qsizetype words = 0;

    auto operator<=>(const LossRank &) const = default;
};

QStringList lowerCaseWordsOf(const QString &name)
{
    static const QRegularExpression boundary(uR"([^\p{L}]+|(?<=\p{Ll})(?=\p{Lu}))"_s);
    QStringList words = name.split(boundary, Qt::SkipEmptyParts);
    for (QString &word : words)
        word = word.toLower();
    return words;
}

qsizetype countAmong(const QStringList &words, const QStringList &vocabulary)
{
    return std::ranges::count_if(words, [&vocabulary](const QString &word) { return vocabulary.contains(word); });
}

std::optional<LossRank> lossRankOf(const ScalarKey &key)
{
    static const QStringList loss = u"loss losses"_s.split(u' ');
    static const QStringList settings = u"scale scaler scaling weight coef coefficient"_s.split(u' ');
    static const QStringList training = u"train training"_s.split(u' ');
    static const QStringList validation = u"val valid validation eval evaluation test dev"_s.split(u' ');
    static const QStringList ordinary =
        loss + training + validation + u"total epoch batch step iter iteration mean avg average"_s.split(u' ');

    if (!key.tag.contains("loss"_L1, Qt::CaseInsensitive))
        return std::nullopt;
    const QStringList tag = lowerCaseWordsOf(key.tag);
    if (countAmong(tag, loss) == 0 || countAmong(tag, settings) > 0)
        return std::nullopt;
    // The tag is believed before the run, whose folder may be called "test" for any reason.
    const bool tagTells = countAmong(tag, training + validation) > 0;
    const QStringList phase = tagTells ? tag : lowerCaseWordsOf(key.run.section(u'/', -1));
    return LossRank{.isValidation = countAmong(phase, validation) > 0,
                    .strangeWords = tag.size() - countAmong(tag, ordinary),
                    .omitsTraining = countAmong(phase, training) == 0,
                    .isByEpoch = tag.contains("epoch"_L1),
                    .words = tag.size()};
}

} // namespace

QList<ScalarKey> chooseLoss(const QList<ScalarKey> &keys)
{
    std::optional<LossRank> best;
    QList<ScalarKey> equals;
    for (const ScalarKey &key : keys) {
        const std::optional<LossRank> rank = lossRankOf(key);
        if (!rank || (best && *best < *rank))
            continue;
        if (std::exchange(best, rank) != rank)
            equals.clear();
        equals.append(key);
    }
    return equals.isEmpty() ? equals : runsWithTag(equals, std::ranges::min(equals, {}, &ScalarKey::tag).tag);
}

QList<ScalarKey> runsWithTag(const QList<ScalarKey> &keys, const QString &tag)
{
    QList<ScalarKey> runs;
    std::ranges::copy_if(keys, std::back_inserter(runs), [&tag](const ScalarKey &key) { return key.tag == tag; });
    std::ranges::sort(runs, std::greater(), [](const ScalarKey &key) { return std::pair(key.run.size(), key.run); });
    return runs;
}

} // namespace gpuperch
