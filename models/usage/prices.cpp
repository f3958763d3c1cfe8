#include "models/usage/prices.h"

#include "models/rules/capacity/accounts.h"

#include <QRegularExpression>

namespace gpuperch {
namespace {

// A model may be written as a node's label has it, or as the report shows it.
QString priceKeyOf(const QString &model)
{
    return modelOf(Node{.deviceModel = model.toUpper()});
}

QString withoutQuotes(const QString &text)
{
    static const QRegularExpression quoted(uR"(\A(["'])(.*)\1\z)"_s);
    return text.trimmed().replace(quoted, uR"(\2)"_s);
}

} // namespace

Result<GpuPrices> GpuPrices::parse(const QString &text)
{
    GpuPrices prices;
    int number = 0;
    for (const QString &whole : text.split(u'\n')) {
        ++number;
        const QString line = whole.section(u'#', 0, 0).simplified();
        if (const Result<void> added = line.isEmpty() ? Result<void>() : prices.addLine(line); !added)
            return badInput(Tr::tr("Line %1 of the site default gpuPrices, “%2”, cannot be used. %3")
                                .arg(QString::number(number), oneLine(line, 80), added.error().message));
    }
    return prices;
}

Result<void> GpuPrices::addLine(const QString &line)
{
    static const QRegularExpression separator(u"[:=]"_s);
    static const QRegularExpression amount(
        uR"(\A([A-Z]{0,2}\p{Sc}|[A-Za-z]{3})? ?(\d{1,9}(?:[.,]\d{1,9})?|\.\d{1,9}) ?(\p{Sc}|[A-Za-z]{3})?(?: ?/ ?h(?:r|our)?)?\z)"_s);
    static const QRegularExpression mayBeThousands(uR"(\A[1-9]\d{0,2},\d{3}\z)"_s);
    const qsizetype split = line.indexOf(separator);
    const QString name = withoutQuotes(line.left(std::max<qsizetype>(split, 0)));
    const QString value = withoutQuotes(line.mid(split + 1));
    const QString key = priceKeyOf(name);
    if (key == u"CURRENCY")
        return setCurrency(value);
    const QRegularExpressionMatch match = amount.match(value);
    if (key.isEmpty() || !match.hasMatch())
        return badInput(Tr::tr("Write a model and the price of an hour, like “A100: 2.50”."));
    if (match.captured(2).contains(mayBeThousands))
        return badInput(
            Tr::tr("Its comma could mark thousands or decimals. Leave the comma out, or write a decimal point."));
    if (key == u"DEFAULT" ? m_default.has_value() : m_byModel.contains(key))
        return badInput(Tr::tr("An earlier line gives that price. Remove one of them."));
    const double price = match.captured(2).replace(u',', u'.').toDouble();
    if (key == u"DEFAULT")
        m_default = price;
    else
        m_byModel.insert(key, price);
    return setCurrency(match.captured(1)).and_then([&] { return setCurrency(match.captured(3)); });
}

Result<void> GpuPrices::setCurrency(const QString &currency)
{
    constexpr qsizetype longestCurrency = 16;
    if (currency.size() > longestCurrency)
        return badInput(Tr::tr("Write the currency in a few letters, like EUR."));
    if (m_currency.isEmpty())
        m_currency = currency;
    if (!currency.isEmpty() && currency.compare(m_currency, Qt::CaseInsensitive) != 0)
        return badInput(
            Tr::tr("Give all prices in one currency, written one way: %1 or %2.").arg(m_currency, currency));
    return {};
}

std::optional<double> GpuPrices::priceOf(const QString &model) const
{
    if (model.isEmpty())
        return std::ranges::all_of(m_byModel, [this](double price) { return price == m_default; }) ? m_default
                                                                                                   : std::nullopt;
    for (QString key = priceKeyOf(model); !key.isEmpty(); key.truncate(key.lastIndexOf(u' '))) {
        if (m_byModel.contains(key))
            return m_byModel[key];
    }
    return m_default;
}

} // namespace gpuperch
