"""The public calls. They check what was asked, choose the method, and word the answer."""
