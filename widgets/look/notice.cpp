#include "widgets/look/notice.h"

#include "widgets/look/controls.h"
#include "widgets/look/wrappingrow.h"

namespace gpuperch {

QList<Offer> offerOf(QAction *action)
{
    return action->isVisible() && action->isEnabled() ? QList<Offer>{{action->text(), [action] { action->trigger(); }}}
                                                      : QList<Offer>();
}

OfferBar::OfferBar(Qt::Alignment alignment)
{
    // Offers at the left stand in a card, which may be narrow.
    fill(this, alignment == Qt::AlignLeft ? wrappingRow({}) : row({}));
    if (alignment != Qt::AlignLeft)
        layout()->setAlignment(alignment);
    hide();
}

void OfferBar::setOffers(const QList<Offer> &offers, bool firstIsPrimary)
{
    // Buttons that stay the same are kept, so that an update does not swallow a click or the focus.
    if (std::ranges::equal(std::exchange(m_offers, offers), offers, {}, &Offer::label, &Offer::label))
        return;
    for (QPushButton *button : std::exchange(m_buttons, {})) {
        button->hide();
        button->deleteLater();
    }
    for (qsizetype index = 0; index < offers.size(); ++index) {
        QPushButton *button =
            makeButton(oneLine(offers[index].label, 48), firstIsPrimary && index == 0 ? role::primary : ""_L1);
        connect(button, &QPushButton::clicked, this, [this, index] { m_offers.value(index).accept(); });
        layout()->addWidget(button);
        m_buttons.append(button);
    }
    setVisible(!offers.isEmpty());
}

Notice::Notice()
    : m_title(makeParagraph({}, role::title)),
      m_message(makeParagraph()),
      m_offers(new OfferBar),
      m_detail(makeParagraph({}, role::muted)),
      m_disclosure(makeDisclosure({}, m_detail))
{
    setProperty("role", u"card"_s);
    fill(this, column({m_title, m_message, m_offers, m_disclosure, m_detail}), 14, 11);
    layout()->setAlignment(Qt::AlignTop);
    layout()->setAlignment(m_disclosure, Qt::AlignLeft);
    hide();
}

void Notice::present(const Content &content)
{
    setTone(this, content.tone);
    m_title->setText(content.title);
    m_title->setVisible(!content.title.isEmpty());
    m_message->setText(content.message);
    m_message->setVisible(!content.message.isEmpty());
    m_offers->setOffers(content.offers);
    m_detail->setText(content.detail.left(4000));
    m_disclosure->setText(content.detailTitle.isEmpty() ? Tr::tr("What the cluster said") : content.detailTitle);
    m_disclosure->setVisible(!content.detail.isEmpty());
    m_detail->setVisible(!content.detail.isEmpty() && m_disclosure->isChecked());
    setVisible(!content.message.isEmpty() || !content.title.isEmpty());
}

void Notice::presentDismissible(Content content)
{
    content.offers.append({Tr::tr("Dismiss"), [this] { hide(); }});
    present(content);
}

} // namespace gpuperch
