"""A chat model on a server drafts a poem, and Rondel mends what it leaves."""
