#include "widgets/look/theme.h"

#include "base/text.h"

#include <QApplication>
#include <QFile>
#include <QRegularExpression>

namespace gpuperch {
namespace {

QColor colorNamed(const QString &name, bool isDark)
{
    // clang-format off
    static const QHash<QString, std::pair<QRgb, QRgb>> lightAndDark{
        {u"window"_s,       {0xf6f7f9, 0x15181e}},
        {u"sidebar"_s,      {0xedeff3, 0x101318}},
        {u"surface"_s,      {0xffffff, 0x1d2129}},
        {u"border"_s,       {0xd7dbe3, 0x363d4b}},
        {u"line"_s,         {0xe7e9ee, 0x2a303b}},
        {u"text"_s,         {0x1b2230, 0xe6e9ef}},
        {u"muted"_s,        {0x555f74, 0x9fa9bb}},
        {u"faint"_s,        {0x8891a3, 0x6f798e}},
        {u"accent"_s,       {0x2b5fe8, 0x386aea}},
        {u"accentHover"_s,  {0x1f4fd0, 0x2c5ad6}},
        {u"accentText"_s,   {0x1d4cc8, 0x9db8ff}},
        {u"selection"_s,    {0xe9effe, 0x232f4d}},
        {u"navSelection"_s, {0xdae3fa, 0x202b47}},
        {u"neutral"_s,      {0x4a5365, 0xb8c0cf}},
        {u"neutralFill"_s,  {0xe8eaef, 0x303744}},
        {u"good"_s,         {0x11703a, 0x6fdc9b}},
        {u"goodFill"_s,     {0xdaf5e3, 0x183a28}},
        {u"goodWash"_s,     {0xeefaf2, 0x16271f}},
        {u"goodEdge"_s,     {0xa3ddb6, 0x2b5a3f}},
        {u"waiting"_s,      {0x85560a, 0xf2c463}},
        {u"waitingFill"_s,  {0xffefcf, 0x403215}},
        {u"waitingWash"_s,  {0xfff8e7, 0x2b2516}},
        {u"waitingEdge"_s,  {0xefd087, 0x66521f}},
        {u"bad"_s,          {0xb02323, 0xff9a94}},
        {u"badFill"_s,      {0xfde0e0, 0x47201f}},
        {u"badWash"_s,      {0xfef2f2, 0x2e1b1c}},
        {u"badEdge"_s,      {0xf2b4b4, 0x6e3231}},
    };
    // clang-format on
    const auto [light, dark] = lightAndDark.value(name);
    return QColor::fromRgb(isDark ? dark : light);
}

Theme themeFor(bool isDark)
{
    const auto color = [isDark](const QString &name) { return colorNamed(name, isDark); };
    const auto tint = [&color](const QString &name) { return Theme::Tint{color(name), color(name + "Fill"_L1)}; };
    return {.isDark = isDark,
            .text = color(u"text"_s),
            .muted = color(u"muted"_s),
            .faint = color(u"faint"_s),
            .surface = color(u"surface"_s),
            .line = color(u"line"_s),
            .selection = color(u"selection"_s),
            .accent = color(u"accent"_s),
            .focus = color(u"accentText"_s),
            .neutral = tint(u"neutral"_s),
            .good = tint(u"good"_s),
            .waiting = tint(u"waiting"_s),
            .bad = tint(u"bad"_s)};
}

QPalette paletteFor(const Theme &theme)
{
    QPalette palette(theme.surface, colorNamed(u"window"_s, theme.isDark));
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.faint);
    }
    palette.setColor(QPalette::Base, theme.surface);
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::Highlight, theme.accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    return palette;
}

QString styleSheetFor(const Theme &theme)
{
    QFile file(u":/theme.qss"_s);
    std::ignore = file.open(QIODevice::ReadOnly);
    QString sheet = QString::fromUtf8(file.readAll());
    static const QRegularExpression token(uR"(@(\w+))"_s);
    for (auto match = token.match(sheet); match.hasMatch(); match = token.match(sheet, match.capturedStart()))
        sheet.replace(match.capturedStart(), match.capturedLength(),
                      colorNamed(match.captured(1), theme.isDark).name());
    return sheet;
}

bool isDark(const QPalette &palette)
{
    return palette.window().color().lightness() < palette.windowText().color().lightness();
}

// Until the desktop says more, Qt 6.4 tells its preference only through the palette that the application starts with.
bool &systemIsDark()
{
    static bool startedDark = isDark(QGuiApplication::palette());
    return startedDark;
}

} // namespace

const Theme::Tint &Theme::tint(Tone tone) const
{
    return tone == Tone::Good ? good : tone == Tone::Waiting ? waiting : tone == Tone::Bad ? bad : neutral;
}

QColor Theme::color(const QString &name) const
{
    return colorNamed(name, isDark);
}

const Theme &Theme::current()
{
    static const Theme light = themeFor(false);
    static const Theme dark = themeFor(true);
    return gpuperch::isDark(QGuiApplication::palette()) ? dark : light;
}

void Theme::apply(Appearance appearance)
{
    // Asked in any case, before the palette is replaced.
    const bool isSystemDark = systemIsDark();
    const Theme theme = themeFor(appearance == Appearance::System ? isSystemDark : appearance == Appearance::Dark);
    QFont font = QApplication::font();
    font.setPixelSize(13);
    QApplication::setStyle(u"Fusion"_s);
    QApplication::setFont(font);
    QApplication::setPalette(paletteFor(theme));
    qApp->setStyleSheet(styleSheetFor(theme));
}

void Theme::setSystemDark(bool isDark)
{
    systemIsDark() = isDark;
}

Tone toneOf(const Progress &progress)
{
    if (progress.state == JobState::Running)
        return Tone::Good;
    if (progress.state == JobState::Failed)
        return Tone::Bad;
    return isIn(StateGroup::Waiting, progress.state) ? Tone::Waiting : Tone::Neutral;
}

} // namespace gpuperch
