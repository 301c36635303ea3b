"""What a column's name says about it. It only adds to what the values show, so no list here is complete."""

import re

_CODE = re.compile(
    r"(^|_)(id|no|nr|num|number|key|code|sku|ref|reference|uuid|line|account|acct|ean|upc|isbn|fips|version)$"
    r"|(^|_)(id|nr|numer|numero|n[uú]mero|kod|c[oó]digo|codice|code|cod)_"
    r"|(^|_)(zip|zipcode|postal|postcode|plz|cp|cap|cep|tel|fax|mobile?|iban|blz)(_|$)"
    r"|(nummer|nr|konto|stelle|leitzahl|code|kod|compte|cuenta|phone)$|telef|t[eé]l[eé]phone|phone_"
)
# Only as the last word, or before a unit: a cost centre is no cost.
_UNIT = r"s?(_in)?(_(eur|usd|gbp|chf|pln|cents|net|gross))?$"
_MONEY = re.compile(
    r"((^|_)(amount|price|cost|total|balance|debit|credit|fee|salary|revenue|montant|prix|importe|kwota|cena)"
    rf"|betrag|preis|saldo|umsatz|summe|bedrag){_UNIT}"
)
_QUANTITY = re.compile(rf"(^|_)(qty|quantity|count|year|age|population|menge|anzahl|jahr){_UNIT}")
_OPEN_ENDED = re.compile(r"(^|_)(name|country|city|province|description|comment|note|customer)s?(_|$)")


def words(name: str) -> str:
    return re.sub(r"\W+|(?<=[a-z])(?=[A-Z])", "_", name).lower().strip("_")


def is_code(name: str) -> bool:
    return bool(_CODE.search(words(name)))


def is_money(name: str) -> bool:
    return bool(_MONEY.search(words(name)))


def is_quantity(name: str) -> bool:
    return is_money(name) or bool(_QUANTITY.search(words(name)))


def is_open_ended(name: str) -> bool:
    return is_code(name) or bool(_OPEN_ENDED.search(words(name)))
