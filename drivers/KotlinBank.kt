import kotlin.concurrent.thread

// Two threads withdraw from an account that can pay only one of them. With the argument `careless`, the check of the
// balance and the withdrawal are locked separately.

sealed interface Receipt

data class Paid(val amount: Int, val left: Int) : Receipt

data object Refused : Receipt

class Account(private var balance: Int) {
    private fun covers(amount: Int) = synchronized(this) { balance >= amount }

    @Synchronized
    private fun take(amount: Int): Receipt {
        balance -= amount
        return Paid(amount, balance)
    }

    fun withdrawCarelessly(amount: Int) = if (covers(amount)) take(amount) else Refused

    fun withdraw(amount: Int) = synchronized(this) { withdrawCarelessly(amount) }
}

fun describe(receipt: Receipt) = when (receipt) {
    is Paid -> "paid ${receipt.amount}, ${receipt.left} left"
    Refused -> "refused"
}

fun main(args: Array<String>) {
    val account by lazy { Account(100) }
    val withdraw = if ("careless" in args) Account::withdrawCarelessly else Account::withdraw
    val receipts = arrayOfNulls<Receipt>(2)

    val tellers = receipts.indices.map { i ->
        thread(name = "teller-$i") { receipts[i] = withdraw(account, 70) }
    }
    tellers.forEach { it.join() }

    assert(receipts.toSet() == setOf(Paid(70, 30), Refused)) {
        receipts.filterNotNull().joinToString("; ", transform = ::describe)
    }
}
